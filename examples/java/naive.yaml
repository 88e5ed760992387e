# yaml-language-server: $schema=https://raw.githubusercontent.com/compatcheck/compatcheck/main/docs/schemas/config.json
format: json
stamp: /version # where a save names its version
versions: [1, 2, 3] # oldest first; the last is current
target:
  serve: [java, "@java.options", farm.Naive]
  build: [make]
  environments: # Java reads _JAVA_OPTIONS on any system, with no locale installed
    german: {_JAVA_OPTIONS: -Duser.language=de}
    ascii: {_JAVA_OPTIONS: -Dfile.encoding=US-ASCII}
