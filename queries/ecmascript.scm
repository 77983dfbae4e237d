; What JavaScript and TypeScript share.

; Definitions

(function_declaration name: (_) @name body: (_) @body) @definition.function
(generator_function_declaration name: (_) @name body: (_) @body) @definition.function
(method_definition name: (_) @name body: (_) @body) @definition.method
(class_declaration name: (_) @name body: (_) @body) @definition.class
(class name: (_)? @name body: (_) @body) @definition.class
(arrow_function body: (_) @body) @definition.lambda
(function_expression name: (_)? @name body: (_) @body) @definition.lambda
(generator_function name: (_)? @name body: (_) @body) @definition.lambda
(class_static_block body: (_) @body) @definition.lambda
(object) @definition.object

"async" @flag.async
(method_definition "static" @flag.static)
(class_static_block "static" @flag.static)

(arrow_function parameter: (identifier) @name @parameter)
(arrow_function body: (expression) @return)
(return_statement (_) @return)
(yield_expression (_) @yield)

; Variables

[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope

(lexical_declaration (variable_declarator name: (_) @name value: (_)? @value) @bind)
(variable_declaration (variable_declarator name: (_) @name value: (_)? @value) @bind.function)
(for_in_statement kind: _ left: (_) @name "of" right: (_) @element) @bind
(for_in_statement kind: _ left: (_) @name @bind "in")
(catch_clause parameter: (_) @name @bind)
(assignment_expression left: (_) @name right: (_) @value) @assign
(augmented_assignment_expression left: (_) @name ["??=" "||="] right: (_) @value) @assign

(binary_expression left: (identifier) @name "instanceof" right: (_) @type) @narrow
(binary_expression left: (member_expression) @name "instanceof" right: (_) @type) @narrow.member

; Imports and exports. A match for each name of a list would take time in the cube of its length.

(import_statement (import_clause (identifier) @alias) source: (_) @module) @import.default
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @module) @import
(import_statement (import_clause (named_imports) @names) source: (_) @module) @import
(import_statement . source: (_) @module) @import
(export_statement (export_clause) @names source: (_) @module) @import.export
; In JavaScript's grammar `default` is no named node, so `_` has to match it.
(export_statement (namespace_export "as" _ @alias) source: (_) @module) @import.export
(export_statement "*" source: (_) @module) @import.export_all
(export_statement !source) @hook.export
(assignment_expression left: [(member_expression) (identifier)] @_target
  (#match? @_target "^(module\\.)?exports($|\\.)")) @hook.commonjs_export
(call_expression function: (identifier) @_name arguments: (arguments . (string) .)
  (#eq? @_name "require")) @hook.require
(program (expression_statement (assignment_expression
  left: (member_expression object: [(identifier) (member_expression)] @owner property: (_) @name)
  right: (_) @hook.attach)))
(call_expression function: (import) arguments: (arguments . (string))) @hook.require
(call_expression
  function: [(identifier) @_name (member_expression property: (_) @_name)]
  arguments: (arguments . (identifier) @child . (_) @parent .)
  (#eq? @_name "inherits")) @hook.inherits
(call_expression
  function: (member_expression property: (_) @_name)
  arguments: (arguments
    . (member_expression object: (identifier) @child property: (_) @_side)
    . (member_expression object: (_) @parent) .)
  (#eq? @_name "setPrototypeOf") (#eq? @_side "prototype")) @hook.inherits
(assignment_expression
  left: (member_expression object: (member_expression object: (identifier) @child) property: (_) @_name)
  right: (member_expression object: (_) @parent property: (_) @_side)
  (#eq? @_name "__proto__") (#eq? @_side "prototype")) @hook.inherits
(assignment_expression
  left: (member_expression object: (identifier) @child property: (_) @_name)
  right: [
    (new_expression constructor: (_) @parent)
    (call_expression arguments: (arguments . (member_expression object: (_) @parent)))]
  (#eq? @_name "prototype")) @hook.inherits
(call_expression
  function: (member_expression) @_name
  arguments: (arguments . [(identifier) (member_expression)] @_target)
  (#eq? @_name "Object.assign") (#any-of? @_target "exports" "module.exports")) @hook.assign_exports
(variable_declarator
  name: (_) @name
  value: [
    (call_expression function: (identifier) @imported)
    (member_expression object: (call_expression function: (identifier) @imported))]
  (#eq? @imported "require")) @bind

; Uses

(call_expression function: (_) @call)
(new_expression constructor: (_) @construct)
(decorator [(identifier) (member_expression)] @decorator)

(member_expression) @reference
(subscript_expression index: (string)) @reference
(variable_declarator name: (object_pattern) @hook.read_keys value: (this) @value)
(arguments (identifier) @reference)
(array (identifier) @reference)
(pair value: (identifier) @reference)
(shorthand_property_identifier) @reference
(variable_declarator value: (identifier) @reference)
(assignment_expression right: (identifier) @reference)
(return_statement (identifier) @reference)
(ternary_expression (identifier) @reference)
(binary_expression ["||" "??" "&&" "===" "!=="] right: (identifier) @reference)
(binary_expression left: (identifier) @reference ["||" "??"])
(augmented_assignment_expression right: (identifier) @reference)
(assignment_pattern right: (identifier) @reference)
(object_assignment_pattern right: (identifier) @reference)
(arrow_function body: (identifier) @reference)
(switch_case value: (identifier) @reference)
(yield_expression (identifier) @reference)
(template_substitution (identifier) @reference)
; Routers and `lazy` take such a function, and use the module's default export.
(arrow_function body: (call_expression function: (import)) @hook.loaded_default)
