package rank

// PutFirst moves the best n links to the front, the last of them to n−1, by quickselect.
func PutFirst(links []Link, n int) {
	state := uint64(len(links))
	for lo, hi := 0, len(links)-1; lo < hi && n > 0; {
		state = state*6364136223846793005 + 1442695040888963407
		pivot, i, j := links[lo+int(state>>33)%(hi-lo+1)], lo, hi
		for i <= j {
			for links[i].Before(pivot) {
				i++
			}
			for pivot.Before(links[j]) {
				j--
			}
			if i <= j {
				links[i], links[j] = links[j], links[i]
				i, j = i+1, j-1
			}
		}
		switch {
		case n-1 <= j:
			hi = j
		case n-1 >= i:
			lo = i
		default:
			return
		}
	}
}
