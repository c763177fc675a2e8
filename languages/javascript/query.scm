; Units. TypeScript adds its own query file to this one.
[(class_declaration name: (_) @name) (class name: (_) @name) (variable_declarator value: (class !name))] @type
(class_body) @members
(class_heritage [(identifier) (member_expression) (call_expression)] @supertype)
[(function_declaration name: (_) @name @outer) (generator_function_declaration name: (_) @name @outer)
 (method_definition name: (_) @name)] @function
(method_definition name: (_ (#is? "constructor"))) @constructor
[(function_declaration body: (_) @body) (generator_function_declaration body: (_) @body)
 (method_definition body: (_) @body)
 (function_expression body: (_) @body) (generator_function body: (_) @body) (arrow_function body: (_) @body)] @closure
[(export_statement) (lexical_declaration) (variable_declaration)] @wrapper
[(variable_declarator name: (identifier)? @name value: (_)? @value) @declaration
 (field_definition property: (_) @name value: (_)? @value)] @field
[(variable_declarator name: (identifier)
   value: [(arrow_function) (function_expression) (generator_function)
           (call_expression arguments: (_ . [(arrow_function) (function_expression)])
                            function: (_ (#is? "memo" "React.memo" "forwardRef" "React.forwardRef")))])
 (field_definition value: [(arrow_function) (function_expression)])
 (pair value: [(arrow_function) (function_expression) (generator_function)] key: (_) @name)
 (export_statement "default" @name value: [(arrow_function) (function_expression) (generator_function)])
 (assignment_expression right: [(arrow_function) (function_expression) (generator_function)]
   left: [(identifier) @name (member_expression property: (_) @name)])] @function
(assignment_expression right: [(arrow_function) (function_expression) (generator_function)]
  left: (member_expression object: (member_expression object: (_) @owner property: (_ (#is? "prototype")))))
(expression_statement (assignment_expression)) @wrapper
(program [(lexical_declaration) (variable_declaration) (class_declaration) (expression_statement)
          (export_statement !source !(function_declaration))] @sequential)
(program [(lexical_declaration (_) @sequential ",") (variable_declaration (_) @sequential ",")] @members @branch)
(export_statement [(lexical_declaration ",") (variable_declaration ",")] @members @branch)
; The body of a function that wraps a whole module is its top level.
(program (expression_statement
  [(call_expression function: (parenthesized_expression [(function_expression body: (_) @members)
                                                         (arrow_function body: (statement_block) @members)]))
   (parenthesized_expression (call_expression function: (function_expression body: (_) @members)))]))

[(import_statement source: (_) @module) (export_statement source: (_) @module)] @import
(import_statement !(import_clause) !(import_require_clause)) @ordered
(import_clause (identifier) @imported @alias)
[(namespace_import "*" @imported (identifier) @alias) (namespace_export "*" @imported (_) @alias)
 (export_statement "*" @imported) (import_specifier name: (_) @imported alias: (_)? @alias)
 (export_specifier name: (_) @imported alias: (_)? @alias)]
[(named_imports) (export_clause)] @unordered
(variable_declarator value: (call_expression function: (_ (#is? "require")) arguments: (_ . (string) .)) @module
  name: [(identifier) @alias
         (object_pattern [(shorthand_property_identifier_pattern) @imported
                          (pair_pattern key: (_) @imported value: (identifier) @alias)])]) @import
[(function_declaration) (generator_function_declaration) (method_definition) (function_expression) (generator_function)
 (arrow_function)] @nested

; Headers
(export_statement "export" @access) @flat
"static" @static
(decorator) @annotation
(decorator (#match? "(?i)^@\w*(memo|cache)")) @stateful
(method_definition name: (private_property_identifier) @private)
(field_definition property: (private_property_identifier) @private)
(method_definition name: (_ (#is? "toString" "toJSON" "valueOf" "then" "next" "return" "throw" "handleEvent")))
  @implicit
(method_definition "get" body: (_ . (return_statement (member_expression object: (this))) .)) @accessor
(method_definition "set"
  body: (_ . (expression_statement (assignment_expression left: (member_expression object: (this)) right: (identifier)))
          .)) @accessor
(formal_parameters (_) @parameter @local)
(formal_parameters [(assignment_pattern) @optional (rest_pattern) @variadic])
(formal_parameters (identifier) @optional)
(arrow_function parameter: (_) @parameter @local @optional)

; Tests: Jest, Vitest, Mocha, Jasmine, AVA, Playwright and node:test.
(expression_statement
  (call_expression arguments: (_ . (_) @name . (_) [(arrow_function) (function_expression) (call_expression)])
  function: (_ (#match? "^([xf]?it|x?test|specify)"
                          "(\s*\.\s*(only|skip|concurrent|sequential|serial|failing|fails|fixme))*"
                          "($|\s*\.\s*(each|for|skipIf|runIf)\b)")))) @function @test
(expression_statement
  (call_expression arguments: (_ . (_) @name . (_) [(arrow_function body: (statement_block) @members)
                                                   (function_expression body: (_) @members)])
    function: (_ (#match? "^([xf]?describe|context|suite|test\.describe)($|\s*\.)")))) @type
(expression_statement
  (call_expression arguments: (_ . (string) . [(arrow_function) (function_expression)])
    function: (identifier (#is? "describe" "it" "test")))) @test_only
(expression_statement
  (call_expression arguments: (_ [(arrow_function) (function_expression)])
    function: (_ (#match? "^(test\.)?(before|after)(Each|All)?$")) @name)) @function @fixture

; Locals
[(identifier) (shorthand_property_identifier) @shorthand (shorthand_property_identifier_pattern) @shorthand] @identifier
[(property_identifier) (private_property_identifier) (statement_identifier)] @identifier @member
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope
[(object_pattern) (array_pattern) (rest_pattern) (pair_pattern) (assignment_pattern right: (_) @value)
 (object_assignment_pattern right: (_) @value)] @pattern
[(lexical_declaration (variable_declarator name: (_) @local))
 (using_declaration (variable_declarator name: (_) @local))
 (variable_declaration (variable_declarator name: (_) @hoisted))
 (for_in_statement ["let" "const"] left: (_) @local) (for_in_statement "var" left: (_) @hoisted)
 (catch_clause parameter: (_) @local)]
[(jsx_opening_element name: (identifier (#match? "^[a-z]")) @member)
 (jsx_closing_element name: (identifier (#match? "^[a-z]")) @member)
 (jsx_self_closing_element name: (identifier (#match? "^[a-z]")) @member)]
; A function or class takes the name of its variable.
(variable_declarator name: (_) @revealed value: (class))
(statement_block (lexical_declaration
                   (variable_declarator name: (_) @revealed value: [(arrow_function) (function_expression)]))
  (#match? "\.name\b"))
[(with_statement) (call_expression function: (identifier (#is? "eval")))] @reveals_all

; Calls
(this) @self
(member_expression object: (_) @receiver) @flat
(call_expression function: [(identifier) @callee (member_expression property: (_) @callee)]
  arguments: (arguments)? @arguments) @call
(new_expression constructor: [(identifier) @callee @typed (member_expression property: (_) @callee @typed)]
  arguments: (_)? @arguments) @call
[(jsx_opening_element name: (identifier (#match? "^[A-Z]")) @callee)
 (jsx_self_closing_element name: (identifier (#match? "^[A-Z]")) @callee)] @call
(arguments (spread_element)) @spread
[(assignment_expression left: (_) @written) (augmented_assignment_expression left: (_) @written)
 (update_expression argument: (_) @written)
 (call_expression function: (member_expression object: (identifier) @written property: (_ (#is? "set" "add" "push"))))]
[(string) (template_string)] @is.string
(number) @is.number
[(true) (false)] @is.boolean

; Tokens
[(comment) (html_comment)] @comment
(comment (#match? "^///\s*<(reference|amd)|@ts-(ignore|expect-error|nocheck|check)|@jsx|@(jest|vitest)-environment"
                  "|webpack[A-Z]\w+:|@vite-ignore|[@#]__(PURE|NO_SIDE_EFFECTS)__|@flow\b|@ngInject")) @directive
[";" (empty_statement)] @ignore
(for_statement [";" (empty_statement)] @keep)
[(string) (template_string (template_substitution)? @interpolation)] @string
[(pair key: (string (#match? "^.[\w$]+.$")) @identifier @member) (pair_pattern key: (string) @identifier @member)]
(number) @number
[(parenthesized_expression) (pair) (pair_pattern)] @transparent
(formal_parameters) @transparent
[(member_expression object: (parenthesized_expression (#match? "\?\.")) @keep)
 (subscript_expression object: (parenthesized_expression (#match? "\?\.")) @keep)]
(new_expression arguments: (_ !(_)) @ignore)
[(array ["[" ","] . "," @keep) (array_pattern ["[" ","] . "," @keep)]
(jsx_element [(jsx_opening_element) (jsx_closing_element) (jsx_element) (jsx_self_closing_element) (jsx_expression)]
  @interpolation) @markup
(jsx_expression . (string) .) @transparent
(jsx_expression !(_)) @ignore

; Line breaks
[(return_statement (_) @same_line) (throw_statement (_) @same_line)
 (yield_expression "yield" . _ @same_line) (break_statement (_) @same_line) (continue_statement (_) @same_line)
 (update_expression (_) . ["++" "--"] @same_line) (arrow_function "=>" @same_line)
 (arrow_function "async" . _ @same_line) (method_definition "async" . _ @same_line)
 (function_declaration "async" . _ @same_line) (function_expression "async" . _ @same_line)
 (generator_function_declaration "async" . _ @same_line) (generator_function "async" . _ @same_line)]
