wavejit_layer(debug
  PRECOMPILED llvm
  SOURCES commands.cpp expression.cpp journal.cpp playback.cpp scope.cpp session.cpp steps.cpp
          symbols.cpp triggers.cpp types.cpp values.cpp views.cpp
  DEPENDS wavejit_check)
