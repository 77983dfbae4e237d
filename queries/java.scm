; Definitions

(package_declaration [(identifier) (scoped_identifier)] @package)

(class_declaration name: (_) @name body: (_) @body) @definition.class
(record_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(annotation_type_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(object_creation_expression (class_body) @definition.class)
(enum_constant body: (_) @definition.class)

(method_declaration type: (_) @result name: (_) @name body: (_)? @body) @definition.method
(annotation_type_element_declaration type: (_) @result name: (_) @name) @definition.method
(record_declaration parameters: (formal_parameters
  (formal_parameter type: (_) @result name: (_) @name) @definition.method))
(constructor_declaration name: (_) @name body: (_) @body) @definition.constructor
(compact_constructor_declaration name: (_) @name body: (_) @body) @definition.constructor
(lambda_expression body: (_) @body) @definition.lambda
(method_declaration (modifiers ["private" "static"] @flag.direct))
(method_declaration (modifiers "private" @flag.owner_only))
(constructor_declaration (modifiers "private" @flag.owner_only))
(class_declaration (modifiers "private" @flag.owner_only))

; Lombok writes members for these.
(class_declaration (modifiers (_ name: (_) @flag.dynamic
  (#match? @flag.dynamic "^(lombok[.])?(Data|Value|Getter|Setter|Builder|SuperBuilder|With)$"))))
(enum_declaration (modifiers (_ name: (_) @flag.dynamic
  (#match? @flag.dynamic "^(lombok[.])?Getter$"))))
(field_declaration (modifiers (_ name: (_) @flag.dynamic
  (#match? @flag.dynamic "^(lombok[.])?[GS]etter$"))))

(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
(type_parameter (type_identifier) @name) @type_parameter
(type_parameter (type_identifier) @name (type_bound (_) @type)) @type_parameter

(formal_parameter type: (_) @type name: (_) @name !dimensions) @parameter
(formal_parameter name: (_) @name dimensions: (_)) @type @parameter
(spread_parameter (_) @type . (variable_declarator name: (_) @name)) @parameter.variadic
(lambda_expression parameters: (identifier) @name @parameter)
(inferred_parameters (identifier) @name @parameter)

(lambda_expression body: (expression) @return)
(lambda_expression body: (block (return_statement (_) @return)))

; Variables

[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement)
 (switch_block) (switch_rule)] @scope

(field_declaration type: (_) @type declarator: (_) @name) @bind
(constant_declaration type: (_) @type declarator: (_) @name) @bind.static
(enum_constant name: (_) @name) @bind.static
(local_variable_declaration
  type: (_) @type declarator: (variable_declarator value: (_)? @value) @name) @bind
(enhanced_for_statement type: (_) @type name: (_) @name value: (_) @element) @bind
(resource type: (_) @type name: (_) @name value: (_) @value) @bind
(catch_formal_parameter (catch_type) @type name: (_) @name) @bind
(instanceof_expression right: (_) @type name: (_) @name) @narrow.new
(type_pattern (_) @type . (identifier) @name) @bind
(record_pattern_component (_) @type . (identifier) @name) @bind

; Imports

(import_declaration [(identifier) (scoped_identifier)] @name) @hook.import

; Uses

(method_invocation) @call @arguments
(explicit_constructor_invocation constructor: (super) @call arguments: (_) @arguments)
(explicit_constructor_invocation constructor: (this) @construct arguments: (_) @arguments)
(object_creation_expression . type: (_) @construct arguments: (_) @arguments)
(object_creation_expression . (_) type: (_) @type arguments: (_) @arguments) @hook.creation
(enum_constant name: (_) @hook.constant arguments: (_) @arguments)
(annotation name: (_) @decorator)
(marker_annotation name: (_) @decorator (#not-eq? @decorator "Override"))
(method_reference) @reference
(class_literal (_) @reference)
