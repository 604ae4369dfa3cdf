from unstated.cli import main

main()
