package loadrules

import "github.com/compatcheck/compatcheck/schema"

const TheGame = theGame

var NamespaceOf = namespaceOf

func RawBytesIn(save schema.Value) int64 { return int64(takeCensus(save).rawBytes) }
