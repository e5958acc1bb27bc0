from flipdeck.cli.main import main

main()
