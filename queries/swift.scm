; Definitions

(class_declaration declaration_kind: ["class" "actor"] name: (_) @name body: (_) @body) @definition.class
(class_declaration declaration_kind: "struct" name: (_) @name body: (_) @body) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body) @definition.enum
(class_declaration declaration_kind: "extension" name: (_) @type body: (_) @body) @definition.extension
(protocol_declaration name: (_) @name body: (_) @body) @definition.interface
(function_declaration body: (_) @body) @definition.function
(protocol_function_declaration) @definition.function
(init_declaration "init" @name body: (_)? @body) @definition.constructor
(deinit_declaration "deinit" @name body: (_) @body) @definition.function
(subscript_declaration "subscript" @name (computed_property) @body) @definition.function
(property_declaration
  name: (pattern bound_identifier: (_) @name) (type_annotation) @result computed_value: (_) @body) @definition.property
(lambda_literal) @definition.lambda
(enum_entry name: (_) @name . data_contents: (enum_type_parameters) @definition.constructor)
(typealias_declaration (type_identifier) @name "=" (_) @type .) @definition.type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @definition.type

(inheritance_specifier inherits_from: (_) @base)
(class_declaration (type_parameters (type_parameter . (_) @name (_)? @type) @type_parameter))
(function_declaration (type_parameters (type_parameter . (_) @name (_)? @type) @type_parameter))
(protocol_function_declaration (type_parameters (type_parameter . (_) @name (_)? @type) @type_parameter))
(init_declaration (type_parameters (type_parameter . (_) @name (_)? @type) @type_parameter))
(subscript_declaration (type_parameters (type_parameter . (_) @name (_)? @type) @type_parameter))
(typealias_declaration (type_parameters (type_parameter . (_) @name (_)? @type) @type_parameter))
(type_constraints (type_constraint
  (_ constrained_type: (identifier . (_) @name .) (_) @type .) @type_parameter.bound))

(parameter external_name: (_)? @label name: (simple_identifier) @name (_) @type .) @parameter
(lambda_parameter name: (simple_identifier) @name) @parameter
(lambda_parameter name: (simple_identifier) @name ":" (_) @type .) @parameter
(control_transfer_statement result: (_) @return)
(await_expression) @flag.async

; Variables

[(statements) (if_statement) (while_statement) (for_statement) (switch_entry) (catch_block)] @scope

(property_declaration name: (pattern) @name . (type_annotation) @type) @bind
(property_declaration name: (pattern) @name . value: (_) @value) @bind
(property_declaration name: (pattern) @hook.untyped !value !computed_value)
(protocol_property_declaration name: (pattern) @name (type_annotation) @type) @bind
(enum_entry name: (_) @name !data_contents) @bind
(if_statement bound_identifier: (_) @name @bind . (type_annotation)? @type . "=" . (_) @value)
(guard_statement bound_identifier: (_) @name @bind . (type_annotation)? @type . "=" . (_) @value)
(while_statement bound_identifier: (_) @name @bind . (type_annotation)? @type . "=" . (_) @value)
(for_statement item: (_) @name @bind collection: (_) @element)
(capture_list_item name: (simple_identifier) @name value: (_) @value) @bind
[(computed_setter) (willset_clause) (didset_clause)] @hook.accessor

(catch_block error: (pattern) @hook.catch)
(catch_block !error (statements) @hook.error)
(switch_statement expr: (_) @subject (switch_entry (switch_pattern (pattern) @hook.switch)))
(for_statement item: (pattern . ["case" (pattern . "case")]) @hook.loop collection: (_) @subject)
(if_statement "case" @hook.condition)
(guard_statement "case" @hook.condition)
(while_statement "case" @hook.condition)
(else) @hook.else
; Asking for its parent and siblings here would quadruple the time to compile the query.
(value_binding_pattern) @hook.binding

; Imports

(import_declaration (identifier . (simple_identifier) @hook.import)) @_import

; Uses

(call_expression . (_) @call . (call_suffix) @arguments (#not-match? @arguments "^\\["))
(constructor_expression constructed_type: (_) @construct (constructor_suffix) @arguments)
((attribute . (user_type) @decorator) @arguments (#match? @decorator "^[A-Z]"))
(navigation_expression) @reference
(simple_identifier) @reference.name
(selector_expression (simple_identifier) @hook.selector)
