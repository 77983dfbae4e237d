(field_expression) @reference
