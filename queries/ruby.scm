; Definitions

(method name: (_) @name body: (_)? @body) @definition.function
(singleton_method name: (_) @name body: (_)? @body) @definition.function
(class name: (constant) @name body: (_)? @body) @definition.class
(module name: (constant) @name body: (_)? @body) @definition.trait
(class name: (scope_resolution scope: (_)? @owner name: (_) @name) body: (_)? @body) @definition.class
(module name: (scope_resolution scope: (_)? @owner name: (_) @name) body: (_)? @body) @definition.trait
(assignment
  left: (constant) @name
  right: (call receiver: (constant) @_maker method: (identifier) @_new arguments: (_)? @fields)
  (#match? @_maker "^(Struct|Data|Class)$") (#match? @_new "^(new|define)$")) @definition.class
(call
  receiver: (constant) @made method: (identifier) @_new
  (#match? @made "^(Struct|Class)$") (#eq? @_new "new")) @definition.class
(block body: (_) @body) @definition.lambda
(do_block body: (_) @body) @definition.lambda
(lambda parameters: (_) body: (_) @body) @definition.lambda

(call
  !receiver method: (identifier) @maker arguments: (argument_list (simple_symbol) @name @definition.method)
  (#match? @maker "^([cm]?attr_(reader|writer|accessor)|class_attribute|delegate|def_delegators)$"))
(call
  !receiver method: (identifier) @maker arguments: (argument_list . (simple_symbol) @name @definition.method)
  (#match? @maker "^(define_method|scope|belongs_to|has_one|has_(and_belongs_to_)?many|let!?|subject!?)$"))

(superclass (_) @base)
(call
  !receiver method: (identifier) @how arguments: (argument_list [(constant) (scope_resolution)] @hook.mixin)
  (#match? @how "^(include|extend|prepend)$"))
(call
  receiver: [(identifier) (constant) (scope_resolution)] @receiver method: (identifier) @how
  arguments: (argument_list [(constant) (scope_resolution)] @hook.mixin)
  (#match? @how "^(include|extend|prepend)$"))
(alias name: (_) @name alias: (_) @old) @definition.field
(call
  method: (identifier) @_alias arguments: (argument_list . (simple_symbol) @name (simple_symbol) @old)
  (#eq? @_alias "alias_method")) @definition.field
(call
  !receiver method: (identifier) @_subject block: (_ body: (_) @value)
  (#match? @_subject "^subject!?$")) @hook.subject

(method_parameters (identifier) @name @parameter)
(block_parameters [(identifier) (destructured_parameter)] @name @parameter)
(lambda_parameters (identifier) @name @parameter)
(optional_parameter name: (_) @name value: (_) @default) @parameter
(keyword_parameter name: (_) @name value: (_)? @default) @parameter
(splat_parameter name: (_) @name) @parameter.variadic
(hash_splat_parameter name: (_) @name) @parameter.keywords
(block_parameter name: (_) @name) @parameter.optional
(return (argument_list) @hook.result)
(yield (argument_list) @hook.yield)

; Variables

(assignment left: [(identifier) (constant) (left_assignment_list)] @name right: (_) @value) @assign
(operator_assignment left: [(identifier) (constant)] @name "||=" right: (_) @value) @assign
(assignment left: [(instance_variable) (class_variable)] @name right: (_) @value) @hook.field
(operator_assignment
  left: [(instance_variable) (class_variable)] @name "||=" right: (_) @value) @hook.field
(assignment left: [(identifier) @hook.variable (left_assignment_list (identifier) @hook.variable)])
(operator_assignment left: (identifier) @hook.variable)
(exception_variable (identifier) @hook.variable)
(in_clause pattern: (_) @hook.pattern)
(match_pattern pattern: (_) @hook.pattern)
(test_pattern pattern: (_) @hook.pattern)
(regex) @hook.named_captures
(for pattern: (_) @name value: (in (_) @element)) @assign
(rescue exceptions: (_)? @matched variable: (exception_variable (identifier) @name) @assign)
(as_pattern value: (_) @matched name: (_) @name) @assign
(array_pattern (identifier) @name @assign)
(keyword_pattern key: (hash_key_symbol) @name !value) @assign
(case value: (identifier) @subject) @hook.case
(keyword_pattern value: (identifier) @name) @assign
(call
  receiver: (identifier) @name
  method: [(identifier) @_test (identifier) @exact]
  arguments: (argument_list . (_) @type)
  (#any-of? @_test "is_a?" "kind_of?") (#eq? @exact "instance_of?")) @narrow

; Imports

(call
  !receiver method: (identifier) @how arguments: (argument_list (string . (string_content) @hook.require .))
  (#match? @how "^(require|require_relative|autoload)$"))

; Uses

(call method: [(identifier) (constant)]) @call
(operator_assignment left: (call receiver: (_) @receiver method: (identifier) @hook.setter))
(super) @hook.super
(block_argument (simple_symbol) @hook.any_receiver)
(call
  !receiver method: (identifier) @_callback arguments: (argument_list (simple_symbol) @hook.callback)
  (#match? @_callback "^((prepend_|append_|skip_)?(before|after|around)_.*|validate|helper_method)$"))
(call
  !receiver method: (identifier) @_callback
  arguments: (argument_list (pair key: (hash_key_symbol) @_key value: (simple_symbol) @hook.callback))
  (#match? @_callback "(before|after|around)_|^validate|^rescue_from$")
  (#match? @_key "^(if|unless|with)$"))
(call
  method: (identifier) @_send arguments: (argument_list . (simple_symbol) @hook.callback)
  (#match? @_send "^(send|__send__|public_send|method|try)$"))
(argument_list [(constant) (scope_resolution)] @reference)
(pair value: [(constant) (scope_resolution)] @reference)
(array [(constant) (scope_resolution)] @reference)

; A bare word is a call unless it is a variable.
(call receiver: (identifier) @call)
(assignment right: (identifier) @call)
(operator_assignment right: (identifier) @call)
(method body: (identifier) @call)
(singleton_method body: (identifier) @call)
(optional_parameter value: (identifier) @call)
(keyword_parameter value: (identifier) @call)
(pair (identifier) @call)
(pair key: (hash_key_symbol) @call !value (#not-match? @call "^[A-Z]"))
(argument_list (identifier) @call)
(array (identifier) @call)
(begin (identifier) @call)
(binary (identifier) @call)
(block_argument (identifier) @call)
(block_body (identifier) @call)
(body_statement (identifier) @call)
(case (identifier) @call)
(case_match value: (identifier) @call)
(conditional (identifier) @call)
(do (identifier) @call)
(element_reference (identifier) @call)
(else (identifier) @call)
(elsif (identifier) @call)
(ensure (identifier) @call)
(exceptions (identifier) @call)
(hash_splat_argument (identifier) @call)
(if (identifier) @call)
(if_modifier (identifier) @call)
(in (identifier) @call)
(interpolation (identifier) @call)
(parenthesized_statements (identifier) @call)
(pattern (identifier) @call)
(program (identifier) @call)
(range (identifier) @call)
(rescue_modifier (identifier) @call)
(right_assignment_list (identifier) @call)
(splat_argument (identifier) @call)
(then (identifier) @call)
(unary (identifier) @call)
(unless (identifier) @call)
(unless_modifier (identifier) @call)
(until (identifier) @call)
(until_modifier (identifier) @call)
(while (identifier) @call)
(while_modifier (identifier) @call)
