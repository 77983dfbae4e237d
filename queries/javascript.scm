; The nodes that JavaScript's grammar has and TypeScript's does not.

(class_heritage (_) @base)
(variable_declarator value: (call_expression
  function: (member_expression object: (identifier) @_owner property: (_) @_name)
  arguments: (arguments . (_) .)) @definition.object
  (#eq? @_owner "Object") (#eq? @_name "create"))

(formal_parameters [(identifier) (object_pattern) (array_pattern)] @name @parameter)
(formal_parameters (assignment_pattern left: (_) @name right: (_) @default) @parameter)
(formal_parameters (rest_pattern (_) @name) @parameter.variadic)

(field_definition property: (_) @name value: (_)? @value) @bind
(using_declaration (variable_declarator name: (_) @name value: (_) @value) @bind)

(field_definition value: (identifier) @reference)

; JSDoc. A comment that gives a variable a type stands for that type.

((comment) @hook.declare (#match? @hook.declare "@(typedef|callback|import)\\b"))
((comment) @type . [
  (lexical_declaration . (variable_declarator name: (identifier) @name) @bind)
  (variable_declaration . (variable_declarator name: (identifier) @name) @bind)
  (export_statement (_ . (variable_declarator name: (identifier) @name) @bind))
  (field_definition property: (_) @name) @bind]
  (#match? @type "@type\\s*\\{(?![?!]?(\\*|any|[oO]bject|[fF]unction)\\})"))
(formal_parameters (comment) @type . (identifier) @name @parameter (#match? @type "@type\\s*\\{"))
((comment) @type . (expression_statement [
  (assignment_expression left: (member_expression object: (this)) @name) @assign
  (member_expression object: (this)) @name @assign])
  (#match? @type "@type\\s*\\{"))
