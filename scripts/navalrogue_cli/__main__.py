from navalrogue_cli.main import main

main()
