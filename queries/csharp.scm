; Definitions

(file_scoped_namespace_declaration name: (_) @package)
(namespace_declaration name: (_) @name body: (_) @body) @definition.namespace

(class_declaration name: (_) @name body: (_)? @body) @definition.class
(record_declaration name: (_) @name body: (_)? @body) @definition.class
(struct_declaration name: (_) @name body: (_)? @body) @definition.struct
(interface_declaration name: (_) @name body: (_)? @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(delegate_declaration name: (_) @name) @definition.type

(method_declaration returns: (_) @result name: (_) @name body: (_)? @body) @definition.method
(local_function_statement type: (_) @result name: (_) @name body: (_)? @body) @definition.function
(constructor_declaration name: (_) @name parameters: (_) . (_) @body) @definition.constructor
(destructor_declaration name: (_) @name body: (_) @body) @definition.method
(operator_declaration type: (_) @result "operator" @name body: (_)? @body) @definition.method
(conversion_operator_declaration "operator" @name type: (_) @result body: (_)? @body) @definition.method
(indexer_declaration type: (_) @result "this" @name parameters: (_) . (_) @body) @definition.method
(property_declaration type: (_) @result name: (_) @name) @definition.property
(event_declaration type: (_) @result name: (_) @name) @definition.property
(lambda_expression body: (_) @body) @definition.lambda
(anonymous_method_expression (block) @body) @definition.lambda

(base_list
  [(identifier) (generic_name) (qualified_name) (alias_qualified_name) (primary_constructor_base_type)] @base)
(type_parameter name: (_) @name) @type_parameter
(type_parameter_constraints_clause
  (identifier) @name (type_parameter_constraint type: (_) @type)) @type_parameter

(type_parameter_constraint !type) @flag.constrained

(parameter type: (_)? @type name: (_) @name) @parameter
(parameter name: (_) @name "=" (_) @default) @parameter
(parameter_list "params" . type: (_) @rest_type . name: (_) @name @parameter.variadic)
(implicit_parameter) @name @parameter

(lambda_expression body: (expression) @return)
(lambda_expression body: (block (return_statement (_) @return)))

; Variables

[(block) (for_statement) (foreach_statement) (using_statement) (catch_clause) (switch_body)
 (switch_expression_arm) (query_expression)] @scope

(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @bind
(event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @bind
(enum_member_declaration name: (_) @name) @bind.static
(local_declaration_statement
  (variable_declaration type: (_) @type (variable_declarator name: (_) @name ("=" _ @value)?) @bind))
(using_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name ("=" _ @value)?) @bind))
(for_statement (variable_declaration type: (_) @type (variable_declarator name: (_) @name ("=" _ @value)?) @bind))
(foreach_statement type: (_)? @type left: (_) @name right: (_) @element) @bind
(assignment_expression left: (declaration_expression (parenthesized_variable_designation)) @name right: (_) @value) @bind
(argument (declaration_expression type: (_) @type name: (_) @name) @value @bind)
(catch_declaration type: (_) @type name: (_) @name) @bind
(declaration_pattern type: (_) @type name: (_) @name) @value @bind
(recursive_pattern type: (_)? @type name: (_) @name) @value @bind
(from_clause type: (_)? @type name: (_) @name "in" (_) @element) @bind
(join_clause name: (_) @name "in" . (_) @element) @bind
(join_into_clause name: (_) @name) @bind
(query_expression name: (_) @name @bind)
(let_clause (identifier) @name "=" (_) @value) @bind

; Imports

(using_directive) @hook.using
(extern_alias_directive name: (_) @hook.extern_alias)

; Uses

(invocation_expression function: (_) @call) @arguments
(constructor_initializer "base" @call (argument_list) @arguments)
(constructor_initializer "this" @construct (argument_list) @arguments)
(object_creation_expression type: (_) @construct) @arguments
(variable_declaration type: (_) @construct (variable_declarator (implicit_object_creation_expression)))
(property_declaration type: (_) @construct value: (implicit_object_creation_expression))
(return_statement (implicit_object_creation_expression) @hook.new_result)
(arrow_expression_clause (implicit_object_creation_expression) @hook.new_result)
(expression_statement
  (assignment_expression left: (_) @target ["=" "??="] right: (implicit_object_creation_expression) @hook.new_value))
(base_list (_) @construct . (argument_list) @arguments)
(primary_constructor_base_type type: (_) @construct (argument_list) @arguments)
(attribute name: (_) @hook.attribute)

[(member_access_expression) (member_binding_expression)] @reference
(member_access_expression expression: (identifier) @reference)
(initializer_expression (assignment_expression left: (identifier) @hook.initializer))
(initializer_expression (assignment_expression left: (identifier) @reference.ignore))
(attribute_argument . (identifier) @hook.attribute_property . "=")
(assignment_expression left: (identifier) @reference)
(property_pattern_clause (subpattern . (identifier) @hook.subpattern))
(with_initializer . (identifier) @hook.with)
(prefix_unary_expression (identifier) @reference)
(conditional_access_expression condition: (identifier) @reference)
(element_access_expression expression: (identifier) @reference)
(if_statement condition: (identifier) @reference)
(foreach_statement right: (identifier) @reference)
(interpolation (identifier) @reference)

; Where a method group can become a delegate.
(argument (identifier) @reference.method .)
(argument (generic_name (identifier) @reference.method) .)
(assignment_expression right: (identifier) @reference.method)
(binary_expression (identifier) @reference.method)
(conditional_expression (identifier) @reference.method)
(cast_expression value: (identifier) @reference.method)
(initializer_expression (identifier) @reference.method)
(expression_element (identifier) @reference.method)
(switch_expression_arm "=>" (identifier) @reference.method)
(lambda_expression body: (identifier) @reference.method)
(variable_declarator "=" (identifier) @reference.method)
(property_declaration value: (identifier) @reference.method)
(return_statement (identifier) @reference.method)
(yield_statement (identifier) @reference.method)
(arrow_expression_clause (identifier) @reference.method)
