(class_constant_access_expression) @reference
