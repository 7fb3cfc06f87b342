package main

func Example() {
	main()
	// Output:
	// auto: 3–7 is missing, 15–42 is spurious
	// lpca: 3–7 is missing, 15–42 is spurious
}
