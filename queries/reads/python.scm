(primary_expression/identifier) @reference
(as_pattern_target (identifier) @reference.ignore)
(as_pattern_target (tuple (identifier) @reference.ignore))
