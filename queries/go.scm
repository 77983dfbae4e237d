; Definitions

(package_clause (package_identifier) @package)
(package_clause (package_identifier) @name @definition.variable)
(package_clause) @definition.namespace

(function_declaration name: (_) @name result: (_)? @result body: (_)? @body) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (pointer_type (_) @owner) (type_identifier) @owner (generic_type) @owner]))
  name: (_) @name result: (_)? @result body: (_)? @body) @definition.method
(method_elem name: (_) @name result: (_)? @result) @definition.method
(func_literal result: (_)? @result body: (_) @body) @definition.lambda

(type_spec name: (_) @name) @definition.class
(type_spec name: (_) @name type: (struct_type (_) @body)) @definition.struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
(type_spec type: (function_type result: (_)? @result) @definition.method)
(type_alias name: (_) @name type: (_) @type) @definition.type
(struct_type (_) @body) @definition.struct
(interface_type "{" @body) @definition.interface

(interface_type (type_elem . [(type_identifier) (qualified_type) (generic_type)] @base .))
(field_declaration !name type: (_) @hook.embedded)
(type_spec type: (struct_type (field_declaration_list
  (field_declaration name: (_) @name type: (_) @type) @bind)))

(type_parameter_declaration name: (_) @name type: (_) @type) @type_parameter
(method_declaration receiver: (parameter_list (parameter_declaration name: (_) @name) @parameter.receiver))
(function_declaration parameters: (parameter_list [
  (parameter_declaration name: (_) @name type: (_) @type)
  (parameter_declaration !name type: (_) @type)] @parameter))
(method_declaration parameters: (parameter_list [
  (parameter_declaration name: (_) @name type: (_) @type)
  (parameter_declaration !name type: (_) @type)] @parameter))
(method_elem parameters: (parameter_list [
  (parameter_declaration name: (_) @name type: (_) @type)
  (parameter_declaration !name type: (_) @type)] @parameter))
(func_literal parameters: (parameter_list
  (parameter_declaration name: (_) @name type: (_) @type) @parameter))
(function_declaration parameters: (parameter_list
  (variadic_parameter_declaration name: (_)? @name type: (_) @type) @parameter.variadic))
(method_declaration parameters: (parameter_list
  (variadic_parameter_declaration name: (_)? @name type: (_) @type) @parameter.variadic))
(method_elem parameters: (parameter_list
  (variadic_parameter_declaration name: (_)? @name type: (_) @type) @parameter.variadic))
(func_literal parameters: (parameter_list
  (variadic_parameter_declaration name: (_) @name type: (_) @type) @parameter.variadic))

; Variables

[(block) (for_statement) (expression_case) (type_case) (default_case) (communication_case)] @scope
(if_statement initializer: (_)) @scope
(expression_switch_statement initializer: (_)) @scope
(type_switch_statement initializer: (_)) @scope

(function_declaration result: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @bind))
(method_declaration result: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @bind))
(func_literal result: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @bind))
(var_spec name: (identifier) @name type: (_) @type (#not-eq? @name "_")) @bind
(var_spec !type value: (_) @value) @name @bind
(const_spec (identifier) @name (#not-eq? @name "_")) @value @bind
(short_var_declaration left: (_) @name right: (_) @value) @bind
(receive_statement left: (_) @name ":=" right: (_) @value) @bind
(range_clause left: (_) @name ":=" right: (_) @value) @bind
(type_switch_statement alias: (expression_list (identifier) @name) value: (_) @value) @hook.type_switch

; Imports

(import_spec name: (package_identifier) @alias path: (_) @module) @import
(import_spec name: (blank_identifier) path: (_) @module) @import
(import_spec name: (dot) path: (_) @module) @import.all
(import_spec !name path: (_) @hook.import)

; Uses

(call_expression function: (_) @call)
; `Map[int](…)`, which the grammar reads as a conversion or as the call of an element.
(type_conversion_expression type: (generic_type) @call)
(call_expression function: (index_expression operand: (_) @call
  index: [(identifier) (selector_expression) (unary_expression) (index_expression)]))
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)] @construct)

(argument_list [(identifier) (selector_expression)] @reference)
(argument_list [(type_identifier) (qualified_type) (generic_type)] @reference) ; of `new` and `make`
(keyed_element value: (literal_element [(identifier) (selector_expression)] @reference))
(literal_value (literal_element [(identifier) (selector_expression)] @reference))
(return_statement (expression_list [(identifier) (selector_expression)] @reference))
(assignment_statement right: (expression_list [(identifier) (selector_expression)] @reference))
(short_var_declaration right: (expression_list [(identifier) (selector_expression)] @reference))
(var_spec value: (expression_list [(identifier) (selector_expression)] @reference))
(range_clause right: [(identifier) (selector_expression)] @reference)
(send_statement value: [(identifier) (selector_expression)] @reference)
; `Map[int]`, which the grammar cannot tell from an element of a slice.
(argument_list (index_expression operand: [(identifier) (selector_expression)] @reference))
(expression_list (index_expression operand: [(identifier) (selector_expression)] @reference))
(type_instantiation_expression type: [(type_identifier) (qualified_type)] @reference)
