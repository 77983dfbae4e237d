; The nodes that JavaScript's grammar has and TypeScript's does not.

(class_heritage (_) @base)

(formal_parameters [(identifier) (object_pattern) (array_pattern)] @name @parameter)
(formal_parameters (assignment_pattern left: (_) @name right: (_) @default) @parameter)
(formal_parameters (rest_pattern (_) @name) @parameter.variadic)

(field_definition property: (_) @name value: (_)? @value) @bind
(using_declaration (variable_declarator name: (_) @name value: (_) @value) @bind)

(field_definition value: (identifier) @reference)
