; Definitions

(function_item name: (_) @name return_type: (_)? @result body: (_) @body) @definition.function
(function_signature_item name: (_) @name return_type: (_)? @result) @definition.function
(closure_expression return_type: (_)? @result body: (_) @body) @definition.lambda
(struct_item name: (_) @name body: (field_declaration_list)? @body) @definition.struct
(union_item name: (_) @name body: (_) @body) @definition.struct
(enum_item name: (_) @name body: (_) @body) @definition.enum
(enum_variant name: (_) @name body: (_)) @definition.constructor
(trait_item name: (_) @name body: (_) @body) @definition.trait
(impl_item type: (_) @type body: (_) @body) @definition.extension
(mod_item name: (_) @name body: (_) @body) @definition.module
(type_item name: (_) @name type: (_) @type) @definition.type
(associated_type name: (_) @name bounds: (_)? @type) @definition.type
(macro_definition name: (_) @name) @definition.macro

(trait_item bounds: (trait_bounds (_) @base))
(impl_item body: (declaration_list (macro_invocation) @flag.dynamic))
(function_modifiers "async" @flag.async)
(self_parameter) @flag.receiver

(type_parameter name: (_) @name bounds: (_)? @type) @type_parameter
(const_parameter name: (_) @name) @type_parameter
(where_predicate
  left: (type_identifier) @name bounds: (_) @type (#not-eq? @name "Self")) @type_parameter

(parameters (parameter pattern: _ @name type: (_) @type (#not-eq? @name "self")) @parameter)
(closure_parameters (parameter pattern: _ @name type: (_) @type) @parameter)
(closure_parameters
  [(identifier) (tuple_pattern) (reference_pattern) (mut_pattern) (ref_pattern) (struct_pattern)
   (tuple_struct_pattern) "_"] @name @parameter)
(closure_expression body: (_) @return)

; Variables

[(block) (match_arm) (for_expression)] @scope
(if_expression condition: [(let_condition) (let_chain)] consequence: (_) @body) @scope
(while_expression condition: [(let_condition) (let_chain)]) @scope

(let_declaration pattern: (_) @name type: (_)? @type value: (_)? @value alternative: (_)? @after) @bind
(let_condition pattern: (_) @name value: (_) @value) @bind
(for_expression pattern: (_) @name value: (_) @element) @bind
(match_expression
  value: (_) @value
  body: (match_block (match_arm pattern: (match_pattern . (_) @name) @bind)))
; Anywhere else it is most often a macro's named argument.
(expression_statement (assignment_expression left: (identifier) @name) @value @assign)
(block (assignment_expression left: (identifier) @name) @value @assign)
(match_arm (assignment_expression left: (identifier) @name) @value @assign)
(call_expression
  function: (field_expression value: (identifier) @name field: (_) @_method)
  arguments: (_) @value (#eq? @_method "push")) @assign
(const_item name: (_) @name type: (_) @type) @bind
(static_item name: (_) @name type: (_) @type) @bind
(struct_item body: (field_declaration_list (field_declaration name: (_) @name type: (_) @type) @bind))
(union_item body: (field_declaration_list (field_declaration name: (_) @name type: (_) @type) @bind))
(enum_variant name: (_) @name !body) @bind
(struct_item body: (ordered_field_declaration_list) @hook.fields)
(enum_variant body: (_) @hook.fields)

; Imports

(use_declaration argument: (_) @hook.use)
(mod_item !body) @hook.module
(extern_crate_declaration name: (_) @name alias: (_) @alias) @hook.crate

; Uses

; A type has one conversion for each source, so there the argument chooses.
(call_expression
  function: (scoped_identifier name: (_) @_name) @call arguments: (_) @arguments
  (#match? @_name "^(try_)?from$"))
(call_expression
  function: (scoped_identifier name: (_) @_name) @call (#not-match? @_name "^(try_)?from$"))
(call_expression function: [(identifier) (field_expression) (generic_function)] @call)
(struct_expression name: (_) @construct)
(macro_invocation macro: (_) @hook.macro)
(macro_rule right: (_) @hook.macro_body)

(attribute arguments: (_) @hook.attribute)
(tuple_struct_pattern type: (_) @reference (#not-any-of? @reference "Some" "Ok" "Err"))
(struct_pattern type: (_) @reference)
(arguments [(identifier) (scoped_identifier) (generic_function)] @reference)
(array_expression [(identifier) (scoped_identifier)] @reference)
(tuple_expression [(identifier) (scoped_identifier)] @reference)
(field_initializer value: [(identifier) (scoped_identifier)] @reference)
(let_declaration value: [(identifier) (scoped_identifier)] @reference)
(const_item value: [(identifier) (scoped_identifier)] @reference)
(static_item value: [(identifier) (scoped_identifier)] @reference)
(match_arm value: [(identifier) (scoped_identifier)] @reference)
(type_cast_expression value: [(identifier) (scoped_identifier)] @reference)
