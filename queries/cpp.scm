; Definitions

(namespace_definition name: (_) @name body: (_) @body) @definition.namespace
(class_specifier body: (_)) @definition.class
[(template_declaration) (alias_declaration)] @definition.type
[(using_declaration) (namespace_alias_definition) (enumerator name: (_) @name)] @definition.variable
(field_declaration declarator: (_) @definition.field)
(field_declaration_list (declaration declarator: (_) @definition.field))
(friend_declaration (declaration declarator: (_) @definition.function))
(lambda_expression body: (_) @body) @definition.lambda
; `Lock lock(mutex);` reads as a prototype.
(compound_statement (declaration declarator: (function_declarator) @definition.variable))

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(template_declaration
  parameters: (template_parameter_list
    [
      (type_parameter_declaration (type_identifier) @name)
      (variadic_type_parameter_declaration (type_identifier) @name)
      (optional_type_parameter_declaration name: (_) @name)
    ] @type_parameter))
(template_declaration
  parameters: (template_parameter_list
    [(parameter_declaration) (optional_parameter_declaration)] @name @type_parameter.value))
(template_declaration parameters: (template_parameter_list (_ declarator: (_) @hook.template_value)))

(function_declarator
  declarator: [
    (identifier) (field_identifier) (qualified_identifier) (operator_name) (template_function)
  ]
  parameters: (parameter_list
    [
      ((parameter_declaration type: (_) @type declarator: (_)? @name) @parameter
        (#not-eq? @parameter "void"))
      (optional_parameter_declaration
        type: (_) @type declarator: (_)? @name default_value: (_) @default) @parameter
    ]))
(function_declarator
  declarator: [(identifier) (field_identifier) (qualified_identifier) (operator_name)]
  parameters: (parameter_list ["..." (variadic_parameter_declaration)] @parameter.variadic))
(lambda_declarator
  (parameter_list (parameter_declaration type: (_) @type declarator: (_)? @name) @parameter))
(preproc_params (identifier) @name @parameter)
(preproc_params "..." @parameter.variadic)
(lambda_expression body: (compound_statement (return_statement (_) @return)))

; Variables

[
  (compound_statement) (for_statement) (for_range_loop) (if_statement) (while_statement)
  (catch_clause)
] @scope

(compound_statement (declaration type: (_) @type declarator: (_) @name) @bind)
(case_statement (declaration type: (_) @type declarator: (_) @name) @bind)
(labeled_statement (declaration type: (_) @type declarator: (_) @name) @bind)
(for_statement (declaration type: (_) @type declarator: (_) @name) @bind)
(init_statement (declaration type: (_) @type declarator: (_) @name) @bind)
(declaration
  type: (placeholder_type_specifier) @type
  declarator: (init_declarator value: (_) @value) @name) @bind
(lambda_capture_initializer left: (_) @name right: (_) @value) @bind
(condition_clause (declaration type: (_) @type declarator: (_) @name value: (_) @value) @bind)
(for_range_loop type: (_) @type declarator: (_) @name right: (_) @element) @bind
(catch_clause (parameter_list (parameter_declaration type: (_) @type declarator: (_) @name) @bind))

(using_declaration "namespace" (_) @hook.using_namespace)

; Uses

(call_expression function: (_) @call arguments: (_) @arguments)
(new_expression type: (_) @construct arguments: (argument_list)? @arguments)
(compound_literal_expression type: (_) @construct)
(declaration
  type: [(type_identifier) (qualified_identifier) (template_type)] @construct
  declarator: (init_declarator declarator: (identifier) value: [(argument_list) @arguments (initializer_list)]))
(compound_statement
  (declaration
    type: [(type_identifier) (qualified_identifier) (template_type)] @construct
    declarator: [(identifier) (function_declarator declarator: (identifier))]))
(field_initializer
  . [(field_identifier) (template_method)] @construct . [(argument_list) @arguments (initializer_list)]
  (#match? @construct "(?s)^[A-Z].*[^_]$"))
(call_expression
  function: [
    (template_function name: (_) @_name (template_argument_list . (type_descriptor type: (_) @construct)))
    (qualified_identifier
      (template_function name: (_) @_name (template_argument_list . (type_descriptor type: (_) @construct))))
  ]
  arguments: (_) @arguments
  (#any-of? @_name "make_unique" "make_shared"))
(preproc_function_def value: (_) @hook.uses)

(argument_list [(identifier) (qualified_identifier) (template_function)] @reference)
(initializer_list [(identifier) (qualified_identifier) (template_function)] @reference)
(pointer_expression
  operator: "&" argument: [(identifier) (qualified_identifier) (template_function)] @reference)
(initializer_pair value: [(identifier) (qualified_identifier)] @reference)
(assignment_expression right: [(identifier) (qualified_identifier)] @reference)
(init_declarator value: [(identifier) (qualified_identifier)] @reference)
(return_statement [(identifier) (qualified_identifier)] @reference)
(optional_parameter_declaration default_value: [(identifier) (qualified_identifier)] @reference)
(field_declaration default_value: [(identifier) (qualified_identifier)] @reference)
