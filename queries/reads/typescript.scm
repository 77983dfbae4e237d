(variable_declarator name: (object_pattern) @hook.read_keys !type value: (_) @value)
(_ parameters: (formal_parameters (_ pattern: (object_pattern) @hook.read_keys)) body: (_) @body)
