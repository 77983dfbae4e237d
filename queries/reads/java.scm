(field_access) @reference
