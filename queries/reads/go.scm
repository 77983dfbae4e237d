(selector_expression) @reference
(selector_expression operand: (identifier) @reference)
(qualified_type) @reference
(qualified_type package: (_) @reference)
