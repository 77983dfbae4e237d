; Definitions

(package_header (identifier) @package)

(class_declaration (type_identifier) @name [(class_body) (enum_class_body)]? @body) @definition.class
(object_declaration (type_identifier) @name (class_body)? @body) @definition.object
(object_literal (class_body) @body) @definition.object
(enum_entry (class_body) @definition.object)
(type_alias (type_identifier) @name "=" (_) @type) @definition.type
(companion_object) @hook.companion

(function_declaration (simple_identifier) @name (function_body)? @body) @definition.function
(primary_constructor) @definition.constructor
(secondary_constructor "constructor" @name [":" "{"]? @body) @definition.constructor
(getter (function_body)) @body @definition.property
(setter (function_body) @body) @definition.lambda
(anonymous_function (function_body) @body) @definition.lambda
(lambda_literal) @definition.lambda

(when_expression (when_subject . (this_expression) .)
  (when_entry . (when_condition (type_test "is" (_) @smart_cast)) .
    (control_structure_body) @definition.lambda))
(if_expression . (check_expression . (this_expression) "is" (_) @smart_cast) .
  (control_structure_body) @definition.lambda)
(conjunction_expression . (check_expression . (this_expression) "is" (_) @smart_cast) .
  (_) @definition.lambda)

(class_declaration (delegation_specifier) @base)
(object_declaration (delegation_specifier) @base)
(object_literal (delegation_specifier) @base)
(type_parameter (type_identifier) @name (_)? @type) @type_parameter
(type_constraint (type_identifier) @name (_) @type) @type_parameter

(function_value_parameters (parameter (simple_identifier) @name (_) @type .) @parameter)
(function_value_parameters
  (parameter_modifiers (parameter_modifier "vararg")) .
  (parameter (simple_identifier) @name) @parameter.variadic)
(class_parameter (simple_identifier) @name
  [(user_type) (nullable_type) (function_type) (parenthesized_type)] @type) @parameter
(class_parameter (modifiers (parameter_modifier "vararg")) (simple_identifier) @name . ":") @parameter.variadic
(class_parameter (binding_pattern_kind) @field (simple_identifier) @name . ":") @parameter
(lambda_parameters (variable_declaration (simple_identifier) @name (_)? @type) @parameter)
(lambda_parameters (multi_variable_declaration) @name @parameter)
(parameter_with_optional_type (simple_identifier) @name) @parameter

(function_body "=" (_) @return)

; Variables

[(statements) (for_statement) (catch_block) (when_expression) (when_entry)] @scope
; Unlike a supertype, its arguments see the nested classes and the companion.
(constructor_invocation (value_arguments) @scope)

(property_declaration (variable_declaration (simple_identifier) @name (_)? @type)) @value @bind
(property_declaration (multi_variable_declaration) @name) @value @bind
(when_subject (variable_declaration (simple_identifier) @name) (_) @value) @bind
(for_statement [(variable_declaration) (multi_variable_declaration)] @name "in" . (_) @element) @bind
(catch_block (simple_identifier) @name . (_) @type @bind)
(enum_entry (simple_identifier) @name) @bind.static

(check_expression . (simple_identifier) @name ["is" "!is" @not] (_) @type) @narrow
(check_expression . (navigation_expression) @name ["is" "!is" @not] (_) @type) @narrow.member
(when_entry . (when_condition (type_test "is" (_) @type)) . (control_structure_body)) @hook.when

; Imports

(import_header (identifier) @name) @hook.import

; Uses

(call_expression . (_) @call) @arguments
; The grammar reads `a ?: f<T>()` as `(a ?: f)<T>()`.
(call_expression . [
  (elvis_expression (_) @call .) (additive_expression (_) @call .)
  (multiplicative_expression (_) @call .) (infix_expression (_) @call .)]) @arguments
(infix_expression) @call @arguments
(constructor_invocation (user_type) @construct (value_arguments) @arguments)
(constructor_delegation_call "this" @construct (value_arguments) @arguments)
(constructor_delegation_call "super" @call (value_arguments) @arguments)
(annotation (user_type) @decorator)
[(navigation_expression) (callable_reference)] @reference
[(simple_identifier) (interpolated_identifier)] @reference.name
(directly_assignable_expression (navigation_suffix (simple_identifier) @hook.assigned))
(directly_assignable_expression . (simple_identifier) @hook.assigned_bare .)
(callable_reference . (simple_identifier) @reference.method)
