(class_constant_access_expression) @reference
[(member_access_expression) (nullsafe_member_access_expression)] @reference
(scoped_property_access_expression) @reference
