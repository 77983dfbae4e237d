; What Vue adds to TSX, which component_source.py has turned the file into.

(jsx_self_closing_element name: (identifier) @hook.dashed_tag (#match? @hook.dashed_tag "^[a-z].*-"))
(pair key: (property_identifier) @_key value: (object) @hook.methods (#eq? @_key "methods"))
(pair key: (property_identifier) @_key value: (object) @hook.computed (#eq? @_key "computed"))
(pair key: (property_identifier) @_key value: (object) @hook.filters (#eq? @_key "filters"))
(pair key: (property_identifier) @_key value: (object) @hook.watch (#eq? @_key "watch"))
