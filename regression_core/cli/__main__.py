from regression_core.cli import main

main()
