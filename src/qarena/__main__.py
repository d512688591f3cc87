from qarena.cli.main import main

main()
