package loadrules

var FieldAt = fieldAt
