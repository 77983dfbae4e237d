; What Vue adds to TSX, which vue_source.py has turned the file into.

(jsx_namespace_name (identifier) (identifier) @hook.tag)
(pair key: (property_identifier) @_key value: (object) @hook.section
  (#any-of? @_key "methods" "computed"))
(pair key: (property_identifier) @_key value: [(object) (array)] @hook.given
  (#any-of? @_key "props" "inject"))
(pair key: (property_identifier) @_key value: (object) @hook.components (#eq? @_key "components"))
(pair key: (property_identifier) @_key value: (object) @hook.filters (#eq? @_key "filters"))
(pair key: (property_identifier) @_key value: (object) @hook.watch (#eq? @_key "watch"))
(variable_declarator name: (identifier) @_holder value: (class) @hook.class)

(identifier) @reference.name
(call_expression
  function: (identifier) @_define type_arguments: (type_arguments . (_) @hook.props)
  (#eq? @_define "defineProps"))
