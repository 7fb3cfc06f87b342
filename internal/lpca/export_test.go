package lpca

func (m *Method) SetSkipHubs(skip bool) { m.skipHubs = skip }
