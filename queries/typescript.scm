; Definitions

(abstract_class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(type_alias_declaration name: (_) @name value: (_) @type) @definition.type
(internal_module name: (_) @name body: (_) @body) @definition.module
(module name: (_) @name body: (_) @body) @definition.module
(ambient_declaration "global" (statement_block) @body) @definition.module
(object_type) @definition.interface
(function_signature name: (_) @name) @definition.function
(method_signature name: (_) @name) @definition.method
(abstract_method_signature name: (_) @name) @definition.method
[(call_signature) (construct_signature) (index_signature)] @definition.method
[(function_type) (constructor_type)] @definition.lambda

(extends_clause) @base
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
(type_parameter name: (_) @name constraint: (constraint (_) @type)?) @type_parameter

(formal_parameters
  (required_parameter
    pattern: [(identifier) (object_pattern) (array_pattern)] @name
    type: (_)? @type
    value: (_)? @default) @parameter)
(formal_parameters
  (required_parameter pattern: (rest_pattern (_) @name) type: (_)? @rest_type) @parameter.variadic)
(required_parameter pattern: (identifier) @name !type value: (new_expression) @type) @parameter
(formal_parameters (optional_parameter pattern: (_) @name type: (_)? @type) @parameter.optional)
(required_parameter [(accessibility_modifier) "readonly"] @field pattern: (identifier) @name) @parameter
(optional_parameter [(accessibility_modifier) "readonly"] @field pattern: (identifier) @name) @parameter

; Variables

(variable_declarator name: (_) @name type: (_) @type) @bind
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @bind
(property_signature name: (_) @name type: (_)? @type) @bind
(assignment_expression "using" left: (_) @name right: (_) @value) @bind
(import_alias . (identifier) @name (_) @value) @bind
(enum_body name: (_) @name @bind)
(enum_assignment name: (_) @name) @bind

(call_expression function: (identifier) @guard arguments: (arguments . (identifier) @name .)) @narrow
(call_expression
  function: (member_expression property: (_) @_method) @guard
  arguments: (arguments . (identifier) @name .)
  (#match? @_method "^is($|[A-Z])")) @narrow

; Imports

(import_require_clause (identifier) @alias source: (_) @module) @import

; Uses

; The grammar reads `1 + size<T>()` as `(1 + size)<T>()`.
(call_expression function: (binary_expression right: (_) @call))
; The grammar reads `value as a.b.Type` as `(value as a.b).Type`.
(member_expression object: [(as_expression) (satisfies_expression)]) @reference.ignore
; `import("x").T` names a type, so a hook writes its site.
(member_expression object: (call_expression function: (import))) @reference.ignore
(member_expression object: (member_expression object: (call_expression function: (import)))) @reference.ignore
(member_expression object: (call_expression function: (import) @hook.imported_type))
(as_expression . (identifier) @reference)
(satisfies_expression . (identifier) @reference)
(non_null_expression (identifier) @reference)
(instantiation_expression . (identifier) @reference)
(required_parameter value: (identifier) @reference)
(public_field_definition value: (identifier) @reference)
