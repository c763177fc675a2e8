#include "../typescript/scanner.h"

DEFINE_SCANNER(tsx)
