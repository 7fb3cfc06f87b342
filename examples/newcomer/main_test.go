package main

func Example() {
	main()
	// Output:
	// the newcomer in design should meet someone in design
	// the newcomer in design should meet someone in design
	// the newcomer in design should meet someone in design
}
