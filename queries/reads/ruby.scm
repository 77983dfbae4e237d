(class body: (body_statement (call
  !receiver method: (identifier) @_section arguments: (argument_list (simple_symbol) @hook.callback)
  (#any-of? @_section "private" "protected" "public"))))
