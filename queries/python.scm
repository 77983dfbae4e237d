; Definitions

(function_definition name: (_) @name return_type: (_)? @result body: (_) @body) @definition.function
(class_definition name: (_) @name body: (_) @body) @definition.class
(decorated_definition definition: (_) @definition.function) @decorated
(lambda body: (_) @body) @definition.lambda
(assignment left: (identifier) @name right: (lambda body: (_) @body) @definition.function)
(type_alias_statement
  left: (type [(identifier) @name (generic_type (identifier) @name)])
  right: (_) @type) @definition.type
(assignment left: (identifier) @name type: (_) @_marker right: (string) @type
  (#match? @_marker "TypeAlias$")) @definition.type

(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base))
(class_definition superclasses: (argument_list (keyword_argument) @flag.dynamic)
  (#not-match? @flag.dynamic "ABCMeta$"))
(class_definition superclasses: (argument_list (list_splat) @flag.dynamic))
(function_definition "async" @flag.async)

(class_definition type_parameters: (type_parameter
  (type [
    (identifier) @name
    (splat_type (identifier) @name)
    (constrained_type . (type) @name (type) @type)]) @type_parameter))
(function_definition type_parameters: (type_parameter
  (type [
    (identifier) @name
    (splat_type (identifier) @name)
    (constrained_type . (type) @name (type) @type)]) @type_parameter))
(type_alias_statement left: (type (generic_type (type_parameter
  (type [
    (identifier) @name
    (splat_type (identifier) @name)
    (constrained_type . (type) @name (type) @type)]) @type_parameter))))

(parameters (identifier) @name @parameter)
(lambda_parameters (identifier) @name @parameter)
(default_parameter name: (_) @name value: (_) @default) @parameter
(typed_parameter . (identifier) @name type: (_) @type) @parameter
(typed_default_parameter name: (_) @name type: (_) @type value: (_) @default) @parameter
(parameters (list_splat_pattern (identifier) @name) @parameter.variadic)
(lambda_parameters (list_splat_pattern (identifier) @name) @parameter.variadic)
(typed_parameter (list_splat_pattern (identifier) @name) type: (_) @type) @parameter.variadic
(dictionary_splat_pattern (identifier) @name) @parameter.keywords
(parameters . (typed_parameter type: (_) @hook.first_type))

(return_statement (expression) @return)
(return_statement (expression_list) @return)
(lambda body: (_) @return)
(yield) @yield

; Variables

[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

(assignment left: (_) @name type: (_)? @type right: (_)? @value) @assign
(named_expression name: (_) @name value: (_) @value) @bind.function
(for_statement "async"? @awaited left: (_) @name right: (_) @element) @assign
(for_in_clause "async"? @awaited left: (_) @name right: (_) @element) @bind.hoisted
(with_item (as_pattern . (_) @entered alias: (as_pattern_target (_) @name))) @assign
(with_item (parenthesized_expression
  (as_pattern . (_) @entered alias: (as_pattern_target (_) @name)))) @assign
; The grammar reads `with a if b else c as d` as if only `c` were named.
(conditional_expression (as_pattern alias: (as_pattern_target (_) @name))) @entered @assign
(with_statement "async" @awaited (with_clause (with_item [
  (as_pattern alias: (as_pattern_target (_) @name))
  (parenthesized_expression (as_pattern alias: (as_pattern_target (_) @name)))]) @assign))
(except_clause (as_pattern . (_) @matched alias: (as_pattern_target (_) @name)) @assign)
(case_clause (case_pattern) @name @assign)
(global_statement (identifier) @outer)
(nonlocal_statement (identifier) @outer)

(call
  function: (identifier) @_function
  arguments: (argument_list . [(identifier) @name (named_expression name: (_) @name)] . (_) @type .)
  (#eq? @_function "isinstance")) @narrow
(call
  function: (identifier) @_function
  arguments: (argument_list . (attribute) @name . (_) @type .)
  (#eq? @_function "isinstance")) @narrow.member
(call
  function: (identifier) @_function
  arguments: (argument_list . (identifier) @name . (_) @superclass .)
  (#eq? @_function "issubclass")) @narrow
(if_statement condition: [
  (call function: (identifier) @guard arguments: (argument_list . (identifier) @name .)) @narrow
  (not_operator
    (call function: (identifier) @guard arguments: (argument_list . (identifier) @name .)) @narrow)]
  (#match? @guard "^_?(is|has)_"))
(comparison_operator
  . (call function: (identifier) @exact arguments: (argument_list . (identifier) @name .))
  ["is" "==" "is not" @not "!=" @not] . (_) @type .
  (#eq? @exact "type")) @narrow
(match_statement
  subject: (identifier) @name
  body: (block (case_clause (case_pattern (class_pattern . (dotted_name) @type)) @narrow)))

; Imports

(import_statement name: (dotted_name) @hook.import)
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module name: (dotted_name) @name) @import
(import_from_statement
  module_name: (_) @module
  name: (aliased_import name: (_) @name alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module (wildcard_import)) @import.all
(module (assignment left: (identifier) @_all right: (_) @hook.all (#eq? @_all "__all__")))
(module (augmented_assignment left: (identifier) @_all right: (_) @hook.all (#eq? @_all "__all__")))

; Uses

(call function: (_) @call)
; `Box[int](…)`, but not `handlers[key](…)` or `HANDLERS[key](…)`.
(call function: (subscript value: [(identifier) (attribute)] @call)
  (#match? @call "(^|\\.)_?[A-Z]\\w*[a-z]\\w*$"))
(decorator [(identifier) (attribute)] @decorator)

(attribute) @reference
(class_pattern . (dotted_name) @hook.matched_class)
(argument_list (identifier) @reference)
(keyword_argument value: (identifier) @reference)
(default_parameter value: (identifier) @reference)
(typed_default_parameter value: (identifier) @reference)
(assignment right: (identifier) @reference)
(assignment left: (subscript subscript: (identifier) @reference))
(return_statement (identifier) @reference)
(raise_statement (identifier) @reference)
(yield (identifier) @reference)
(lambda body: (identifier) @reference)
(named_expression value: (identifier) @reference)
(parenthesized_expression (identifier) @reference)
(expression_list (identifier) @reference)
(pair (identifier) @reference)
(list (identifier) @reference)
(tuple (identifier) @reference)
(set (identifier) @reference)
(conditional_expression (identifier) @reference)
(boolean_operator (identifier) @reference)
(comparison_operator ["is" "is not"] . (identifier) @reference)
