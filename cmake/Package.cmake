# What `cmake --install` lays out and cpack packs. The recorders are inside the program.
include(GNUInstallDirs)

set(generated ${PROJECT_BINARY_DIR}/generated)
add_custom_command(TARGET whichtests POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -Dprogram=$<TARGET_FILE:whichtests> -Ddirectory=${generated} -Dnpm=${NPM_SOURCES}
          -Dtree_sitter=${TREE_SITTER_SOURCES} -P ${PROJECT_SOURCE_DIR}/cmake/WriteExtras.cmake)

set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS whichtests)
install(FILES ${generated}/man DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME whichtests.1)
install(FILES ${generated}/bash DESTINATION ${data}/bash-completion/completions RENAME whichtests)
install(FILES ${generated}/zsh DESTINATION ${data}/zsh/vendor-completions RENAME _whichtests)
install(FILES ${generated}/fish DESTINATION ${data}/fish/vendor_completions.d RENAME whichtests.fish)
install(FILES README.md CHANGELOG.md LICENSE ${generated}/THIRD-PARTY-NOTICES.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Which tests to modify, which to run, and what none has executed")
set(CPACK_PACKAGE_DESCRIPTION "Test recommendation, test-impact analysis and test-gap analysis for git repositories.")
set(CPACK_PACKAGE_CONTACT "The whichtests maintainers")
set(CPACK_PACKAGE_FILE_NAME whichtests-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git (>= 1:2.29)")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
