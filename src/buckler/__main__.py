from buckler.cli import main

main()
