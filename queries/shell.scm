(function_definition name: (_) @name body: (_) @body) @definition.function

(command name: (command_name (word) @call))
(command name: (command_name) @_name . argument: (_) @hook.source (#any-of? @_name "source" "."))
; Commands that run the function named by their first argument.
(command name: (command_name) @_name . argument: (_) @hook.run (#any-of? @_name "trap" "time" "run"))
(command argument: (word) @hook.pass)
(declaration_command "export" (word) @_option (variable_name) @hook.export (#eq? @_option "-f"))
; A script that is run by its path.
(command name: (command_name) @hook.start (#match? @hook.start "/"))
(command name: (command_name) @_name argument: (_) @hook.start (#any-of? @_name "bash" "sh" "exec"))
