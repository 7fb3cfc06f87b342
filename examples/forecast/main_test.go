package main

func Example() {
	main()
	// Output: 5 of the 5 likeliest new links are within the present team
}
