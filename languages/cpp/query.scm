; What C++ adds to the query file of C.

; Units
(class_specifier name: (_)? @name body: (_) @members) @type
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @supertype)
(namespace_definition name: (_)? @name body: (_) @members) @space @package
(linkage_specification value: (_) @condition body: (declaration_list) @members) @members @branch
(export_declaration "export" @condition (declaration_list) @members) @members @branch
(export_declaration !(declaration_list)) @wrapper
(import_declaration name: (_) @module @spread) @import
[(template_declaration) (friend_declaration) (linkage_specification !(declaration_list))] @wrapper
(function_declarator
  declarator: [(field_identifier) (qualified_identifier) (operator_name) (destructor_name) (template_function)] @name)
(operator_cast type: (_) @name) @implicit
[(function_definition !body)
 (field_declaration declarator: [(function_declarator declarator: [(field_identifier) (operator_name)])
                                 (_ (function_declarator))])
 (declaration declarator: [(function_declarator declarator: [(operator_name) (destructor_name) (qualified_identifier)])
                           (reference_declarator (function_declarator)) (operator_cast)])] @prototype
[(alias_declaration name: (_) @name) (concept_definition name: (_) @name) (namespace_alias_definition name: (_) @name)]
  @field
(field_declaration default_value: (_) @value)
(declaration declarator: (init_declarator declarator: (qualified_identifier) @name))
(declaration declarator: (init_declarator value: (lambda_expression body: (_) @body))) @function
(using_declaration !"namespace" (qualified_identifier scope: (_)? @module name: (_) @imported)) @import
(using_declaration "namespace" (_) @module @spread) @import @ordered @sequential
; A label stays with its class, and counts for each member below it too.
(field_declaration_list (access_specifier) @condition @access)
[(preproc_if (access_specifier) @access) (preproc_ifdef (access_specifier) @access)
 (preproc_elif (access_specifier) @access) (preproc_else (access_specifier) @access)]

; Headers
(virtual_specifier "override") @overrides
[(type_qualifier ["constexpr" "consteval"]) (comment (#match? "^\w*CONST(EXPR|EVAL)"))] @compile_time
[(operator_name) (destructor_name)] @implicit
(function_declarator declarator: (_ (#is? "begin" "end" "swap" "what" "PrintTo"))) @implicit
[(optional_parameter_declaration type: (_) @typed declarator: (_)? @hoisted default_value: (_) @value) @optional
 (variadic_parameter_declaration type: (_) @typed declarator: (_) @hoisted) @variadic] @parameter
(template_parameter_list) @self
(parameter_list (this) . (_) @self)
(function_definition declarator: (_ parameters: (_ !(_)))
  body: (_ . (return_statement (identifier)) .)) @accessor

; Tests: GoogleTest, Boost.Test, then Catch2 and doctest, which the grammar takes for a call and a block.
(function_definition
  declarator: (function_declarator declarator: (_ (#is? "TEST" "TEST_F" "TEST_P" "TYPED_TEST" "TYPED_TEST_P"))
                                   parameters: (_ . (_) @owner @self . (_ type: (_) @name) @self))) @test @test_only
(function_declarator declarator: (_ (#is? "SetUp" "TearDown" "SetUpTestSuite" "TearDownTestSuite"))) @fixture
(expression_statement
  (call_expression function: (identifier
                        (#match?
                        "^(DOCTEST_|CATCH_|TEMPLATE_(\w+_)?)?(TEST_CASE|SCENARIO)(_METHOD|_FIXTURE|_TEMPLATE)?$"))
                   arguments: (_ [(string_literal) @name (binary_expression left: (string_literal) @name)]))) 
  @prefix @function @test @test_only
(expression_statement (call_expression function: (identifier (#is? "TEST_SUITE" "DOCTEST_TEST_SUITE"))))
  @prefix @space @package @test_only
(function_definition
  declarator: (function_declarator declarator: (_ (#is? "BOOST_AUTO_TEST_CASE" "BOOST_FIXTURE_TEST_CASE"))
                                   parameters: (_ . (_ type: (_) @name) @self))) @test @test_only

; Locals
(namespace_identifier) @identifier @member
(qualified_identifier scope: (_)? @receiver name: (_) @member)
[(template_method name: (_) @member) (field_initializer (field_identifier) @member)]
(lambda_expression) @closure
(catch_clause) @closure
[(reference_declarator) (structured_binding_declarator) (variadic_declarator)] @pattern
(for_range_loop type: (_) @typed declarator: (_) @local right: (_) @value) @scope @declaration
(lambda_capture_initializer left: (_) @local right: (_) @value) @declaration
(condition_clause value: (declaration value: (_) @value))
; `Lock guard(mutex);` reads like a prototype.
(compound_statement (declaration type: [(type_identifier) (qualified_identifier) (template_type)]
                                 declarator: (function_declarator declarator: (identifier) @local)))

; Calls
(this) @self
(call_expression
  function: [(template_function name: (_) @callee) (field_expression field: (template_method name: (_) @callee))
             (qualified_identifier name: [(identifier) @callee (template_function name: (_) @callee)
                                          (qualified_identifier name: (identifier) @callee)])]
  arguments: (_) @arguments) @call
(new_expression type: (_) @callee @typed arguments: (_)? @arguments) @call
(declaration type: [(type_identifier) (qualified_identifier) (template_type)] @callee
  declarator: [(identifier) (function_declarator) (init_declarator value: [(argument_list) (initializer_list)])]
  !(_ (function_declarator))) @call
(call_expression function: (field_expression argument: (identifier) @written
                        field: (_ (#is? "insert" "emplace" "push_back"))))

; Tokens
(raw_string_literal) @string
