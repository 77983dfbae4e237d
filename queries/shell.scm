(function_definition name: (_) @name body: (_) @body) @definition.function

(command name: (command_name (word) @call))
(command name: (command_name) @_name . argument: (_) @hook.source (#any-of? @_name "source" "."))
; Commands that run their first argument, and the strings that `-c` gives to a shell.
(command name: (command_name) @hook.run (#any-of? @hook.run "trap" "time" "run"))
(command argument: (word) @hook.run . argument: [(string) (raw_string)] (#eq? @hook.run "-c"))
(heredoc_body) @hook.document
(command argument: (word) @hook.pass)
(declaration_command "export" (word) @_option (variable_name) @hook.export (#eq? @_option "-f"))
; A script that is run by its path.
(command name: (command_name) @hook.start (#match? @hook.start "/"))
(command name: (command_name) @_name argument: (_) @hook.start (#any-of? @_name "bash" "sh" "exec"))
