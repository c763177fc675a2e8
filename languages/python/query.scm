; Units
(class_definition name: (_) @name @outer body: (_) @members @scope @revealed
  superclasses: (_ [(identifier) (attribute) (subscript) (call)] @supertype)?) @type
(function_definition name: (_) @name @outer body: (_) @body return_type: (_)? @typed @outer) @function @closure
(function_definition name: (_ (#is? "__init__" "__new__"))) @constructor
(decorated_definition) @wrapper
(expression_statement . (assignment left: [(identifier) (pattern_list) (tuple_pattern)]) .) @field
(expression_statement . (assignment left: (identifier) right: (lambda body: (_) @body)) .) @function
(type_alias_statement left: (_ (identifier) @name)) @field
[(module (_) @sequential) (class_definition body: (_ (_) @sequential))]
; Data classes, named tuples and enumerations keep the order of their fields.
[(decorated_definition (class_definition body: (_ (expression_statement (assignment)) @positional)))
 (class_definition superclasses: (_ (_)) body: (_ (expression_statement (assignment)) @positional))]
(class_definition body: (_ (expression_statement (assignment right: (_))) @static))

(import_statement name: [(dotted_name) @module @name (aliased_import name: (_) @module alias: (_) @alias)]) @import
(import_from_statement module_name: (_) @module
  [(wildcard_import) @imported (aliased_import name: (_) @imported alias: (_) @alias)]? name: (dotted_name)? @imported)
  @import
(import_from_statement (wildcard_import)) @ordered
(future_import_statement name: (_) @module) @import
[(import_from_statement ["(" ")" ","] @ignore) (future_import_statement ["(" ")" ","] @ignore)]
(module (if_statement condition: (_ (#match? "^(\w+\.)?TYPE_CHECKING$")) !alternative) @inert)
[(function_definition) (lambda)] @nested

; Headers
(decorator) @annotation
(decorator (#match? "^@(staticmethod|classmethod)\b")) @static
(decorator (#match? "^@(\w+\.)*(staticmethod|classmethod|property|setter|getter|deleter|abstractmethod|final|override"
                    "|overload|dataclass|contextmanager|cache|lru_cache|cached_property|total_ordering)\b")) @plain
(decorator (#match? "^@[\w.]*(cache|memoi[sz]|[lL]azy|singleton)")) @stateful
(decorator (#match? "^@(\w+\.)*override\b")) @overrides
(function_definition name: (_ (#match? "^__\w+__$|^(visit|do|pytest)_|^(load_tests|setup|teardown)$"))) @implicit
(function_definition parameters: (_ . (identifier (#is? "self")) .)
  body: (_ . (return_statement (attribute object: (identifier (#is? "self")))) .)) @accessor
[(parameters [(identifier) (typed_parameter) (list_splat_pattern)] @parameter @local)
 (parameters [(default_parameter) (typed_default_parameter)] @parameter @optional @local)
 (lambda_parameters (_) @parameter @local)]
(parameters (dictionary_splat_pattern) @local @variadic)
(list_splat_pattern) @variadic
(typed_parameter type: (_) @typed @outer) @pattern
(typed_parameter (dictionary_splat_pattern)) @variadic
[(default_parameter value: (_) @value @outer)
 (typed_default_parameter type: (_) @typed @outer value: (_) @value @outer)] @pattern
(parameters . [(identifier (#is? "self" "cls" "mcs")) (typed_parameter (identifier (#is? "self" "cls")))] @self)
; Callers can name a parameter, unless it is starred or stands before a slash.
(parameters !(positional_separator)
  [(identifier (#not-is? "self" "cls" "mcs")) @revealed (typed_parameter (identifier) @revealed)
   (default_parameter name: (_) @revealed) (typed_default_parameter name: (_) @revealed)])
(parameters (positional_separator) . (_)+ @revealed)
[(assignment right: (lambda parameters: (_) @revealed)) (return_statement (lambda parameters: (_) @revealed))]

; Tests
(function_definition name: (_ (#match? "^test"))) @test
(class_definition superclasses: (_ (_ (#match? "TestCase$")))) @test_only
(decorator (#match? "^@(\w+\.)*(yield_)?fixture\b")) @fixture
(function_definition name: (_ (#match? "^(async)?([sS]etUp|[tT]earDown)(Class|Module|TestData)?$"
                                       "|^(setup|teardown)_(method|class|module|function)$"))) @fixture

; Locals
(identifier) @identifier
(lambda) @closure
[(list_comprehension . (_) . (for_in_clause right: (_) @outer))
 (set_comprehension . (_) . (for_in_clause right: (_) @outer))
 (dictionary_comprehension . (_) . (for_in_clause right: (_) @outer))
 (generator_expression . (_) . (for_in_clause right: (_) @outer))] @scope
[(pattern_list) (tuple_pattern) (list_pattern) (list_splat_pattern) (dictionary_splat_pattern) (as_pattern_target)
 (tuple) (list) (parenthesized_expression)] @pattern
(assignment left: (_) @local type: (_)? @typed right: (_)? @value) @declaration
(as_pattern . (_) @value alias: (_) @local) @declaration
[(augmented_assignment left: (_) @local) (for_statement left: (_) @local) (for_in_clause left: (_) @local)
 (named_expression name: (_) @hoisted) (except_clause alias: (_) @local)
 (case_pattern (dotted_name . (identifier) @local .)) (splat_pattern (identifier) @local)]
[(global_statement (identifier) @global) @stateful (nonlocal_statement (identifier) @global @outer)]
[(attribute object: (_) @receiver attribute: (_) @member) (keyword_argument name: (_) @member)
 (keyword_pattern . (identifier) @member) (dotted_name "." . (identifier) @member)]
[(interpolation "=") (import_statement) (import_from_statement)] @revealed
(call function: (identifier (#is? "locals" "eval" "exec" "_getframe" "currentframe"))) @reveals_all
(call function: (identifier (#is? "vars" "dir")) arguments: (_ !(_))) @reveals_all
(call function: (attribute attribute: (_ (#is? "_getframe" "currentframe" "query" "eval")))) @reveals_all

; Calls
(call function: [(identifier) @callee (attribute attribute: (_) @callee)] arguments: (_) @arguments) @call
(call function: [(identifier (#match? "^_?[A-Z]")) @typed (attribute attribute: (_ (#match? "^[A-Z]")) @typed)])
(call arguments: [(argument_list [(list_splat) (dictionary_splat)]) (generator_expression)] @spread)
[(assignment left: [(subscript) (attribute)] @written) (augmented_assignment left: [(subscript) (attribute)] @written)
 (call function: (attribute object: (_) @written attribute: (_ (#is? "setdefault" "append" "add" "update" "extend"))))]
(assignment left: [(attribute object: (identifier (#is? "cls")))
                    (subscript value: (attribute object: (_ (#is? "cls"))))]) @stateful
(string) @is.str
(integer) @is.int
(float) @is.float
[(true) (false)] @is.bool

; Tokens
[(comment) (line_continuation)] @comment
(module . (expression_statement . (string (#not-match? "^[rR]?[fF]")) .) @documentation)
[(function_definition body: (_ . (expression_statement . (string !(interpolation)) .) @documentation))
 (class_definition body: (_ . (expression_statement . (string !(interpolation)) .) @documentation))]
(expression_statement . (string (#match? "(?m)^\s*([rRuU]?[\x22']{3})?>>>")) .) @directive
(module (comment (#match? "^#!|^#.*coding[:=]|^#\s*(cython|distutils):")) @directive)
";" @ignore
(block) @grouped
[(string) (concatenated_string)] @flat
(string (interpolation)? @interpolation) @string
(string (string_start (#match? "^[uU]"))) @plain
(interpolation "=") @string
(format_specifier (format_expression)? @interpolation) @string
[(integer) (float)] @number
[(parenthesized_expression) (with_clause)] @transparent
[(attribute) (type)] @flat
[(tuple ["(" ")"]? @ignore) (tuple_pattern ["(" ")"]? @ignore) (expression_list) (pattern_list)] @tuple @grouped
(subscript) @tuple
(class_definition superclasses: (_ !(_)) @ignore)

; Line breaks
[(module (_) @statement) (block (_) @statement) (decorated_definition (_) @statement)]
[(elif_clause) (else_clause) (except_clause) (finally_clause)] @statement
