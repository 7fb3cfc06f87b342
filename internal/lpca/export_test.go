package lpca

func (m *Kernel) SetSkipHubs(skip bool) { m.skipHubs = skip }
