; Definitions

(namespace_definition name: (_) @package !body)
(namespace_definition name: (_) @name body: (_) @body) @definition.namespace
(function_definition name: (_) @name return_type: (_)? @result body: (_) @body) @definition.function
(method_declaration name: (_) @name return_type: (_)? @result body: (_)? @body) @definition.function
(anonymous_function return_type: (_)? @result body: (_) @body) @definition.lambda
(arrow_function return_type: (_)? @result body: (_) @body) @definition.lambda
(class_declaration name: (_) @name body: (_) @body) @definition.class
(anonymous_class body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(trait_declaration name: (_) @name body: (_) @body) @definition.trait
(enum_declaration name: (_) @name body: (_) @body) @definition.enum

(base_clause [(name) (qualified_name) (relative_name)] @hook.base)
(class_interface_clause [(name) (qualified_name) (relative_name)] @hook.base)
(use_declaration [(name) (qualified_name)] @hook.trait)
(use_declaration (use_list [(use_as_clause) (use_instead_of_clause)] @hook.trait_rule)) @_use
(method_declaration (static_modifier) @flag.static)
; A trait's private method does give way to that of the class which takes it.
(class_declaration body: (declaration_list
  (method_declaration (visibility_modifier "private") @flag.direct)))

; Where no type is declared, the name stands for the type that a doc comment gives it.
(simple_parameter type: (_) @type name: (_) @name default_value: (_)? @default) @parameter
(simple_parameter !type name: (_) @name @type default_value: (_)? @default) @parameter
(variadic_parameter type: (_)? @type name: (_) @name) @parameter.variadic
(property_promotion_parameter type: (_)? @type name: (_) @name default_value: (_)? @default) @parameter
(property_promotion_parameter
  name: [(variable_name (name) @name) (by_ref (variable_name (name) @name))]) @hook.promoted
(return_statement (_) @return)
(arrow_function body: (_) @return)
(yield_expression) @yield

; Variables

(property_declaration type: (_) @type (property_element name: (variable_name (name) @name))) @bind
(property_declaration !type (property_element name: (variable_name (name) @name) @type)) @bind
(const_element . (name) @name (_) @value) @bind
(enum_case name: (_) @name) @bind
(assignment_expression
  left: [(variable_name) (list_literal) (member_access_expression) (scoped_property_access_expression)] @name
  right: (_) @value) @assign
(augmented_assignment_expression
  left: [(variable_name) (member_access_expression) (scoped_property_access_expression)] @name
  "??=" right: (_) @value) @assign
(reference_assignment_expression left: (variable_name) @name right: (_) @value) @assign
(static_variable_declaration name: (_) @name value: (_) @value) @assign
; Entries under literal keys tend to differ in type, so they say nothing of the others.
(expression_statement
  (assignment_expression
    left: [(subscript_expression . [(variable_name) (member_access_expression)] @name .)
           (subscript_expression
             . [(variable_name) (member_access_expression)] @name
             . [(variable_name) (member_call_expression) (member_access_expression) (function_call_expression)])])
) @value @assign
(foreach_statement . (_) @element . [(variable_name) (list_literal) (pair) (by_ref)] @name @assign)
(catch_clause type: (_) @matched name: (_) @name @assign)
(compound_statement
  (comment) @type . (expression_statement (assignment_expression left: (variable_name) @name) @assign)
  (#match? @type "[@-]var "))
(compound_statement
  (comment) @type . (foreach_statement . (_) . [(variable_name) (pair)] @name @assign)
  (#match? @type "[@-]var "))
(compound_statement
  (expression_statement (assignment_expression left: (variable_name) @name)) . (comment) @value @assign
  (#match? @value "[@-]var "))
(foreach_statement
  . (_) . [(variable_name) (pair)] @name body: (compound_statement . (comment) @value @assign)
  (#match? @value "[@-]var "))

; Type tests

(binary_expression
  left: [(variable_name) @name
         (parenthesized_expression (assignment_expression left: (variable_name) @name))
         [(member_access_expression) (member_call_expression) (subscript_expression)] @name]
  "instanceof" right: [(name) (qualified_name) (relative_name)] @type) @narrow
(binary_expression
  left: [(member_access_expression) (member_call_expression) (subscript_expression)] @hook.tested
  "instanceof")
(expression_statement
  (_ [(name) (qualified_name)] @_assert
    . (arguments . (argument (binary_expression left: (variable_name) @name "instanceof"))) @value @assign)
  (#any-of? @_assert "assert" "\\assert" "assertTrue"))
(expression_statement
  (_ name: (name) @_assert
    arguments: (arguments
      . (argument (class_constant_access_expression)) . (argument (variable_name) @name)) @value @assign)
  (#eq? @_assert "assertInstanceOf"))

; Imports

(namespace_use_clause) @hook.use
[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @hook.require

; Uses

(function_call_expression function: [(name) (qualified_name) (relative_name)] @call)
[(member_call_expression) (nullsafe_member_call_expression) (scoped_call_expression)] @call
(object_creation_expression . [(name) (qualified_name) (relative_name)] @construct)
(attribute . [(name) (qualified_name)] @decorator)
(class_constant_access_expression . [(name) (qualified_name)] @reference)
(array_creation_expression
  . (array_element_initializer . [(variable_name) (class_constant_access_expression) (object_creation_expression)] @owner .)
  . (array_element_initializer . (string . (string_content) @hook.callable .) .) .)
(array_creation_expression
  . (array_element_initializer . [(name) (function_call_expression)] @_class .)
  . (array_element_initializer . (string . (string_content) @hook.own_callable .) .) .
  (#match? @_class "^(__CLASS__|get_called_class\\(|get_class\\( *(\\$this *)?\\))"))
(argument (string) @hook.handler (#match? @hook.handler "[a-z\\d](::?|@)[a-z]\\w*.$"))
(function_call_expression
  function: (name) @_taker arguments: (arguments (argument (string . (string_content) @hook.function .)))
  (#match? @_taker "^(array_(map|filter|reduce|walk)|u[ak]?sort|call_user_func|add_(action|filter)$)|_(callback|handler|function|register)$"))
(function_call_expression
  function: (_) @_function
  arguments: (arguments . (argument (_) @original) . (argument (string . (string_content) @hook.alias .)))
  (#match? @_function "^\\\\?class_alias$"))
