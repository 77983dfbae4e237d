(selector_expression) @reference
