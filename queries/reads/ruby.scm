(call
  !receiver method: (identifier) @_section arguments: (argument_list (simple_symbol) @hook.callback)
  (#match? @_section "^(private|protected|public|module_function)$"))
