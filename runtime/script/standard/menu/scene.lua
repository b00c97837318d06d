-- Lays a menu's or dialogue's callbacks over a state that the game has written.

type Callbacks = { enter: () -> (), update: () -> (), exit: () -> (), draw: () -> () }

local function both(first: any, second: any): (...any) -> ()
	return function(...: any)
		if first then
			(first :: any)(...)
		end
		if second then
			(second :: any)(...)
		end
	end
end

-- The game's own `draw` goes first, as the backdrop. It pauses play unless the game says otherwise.
return function(own: State?, added: Callbacks): State
	local state: State = if own then table.clone(own) else {}
	local view: ViewDefinition = if state.view then table.clone(state.view) else {}
	view.draw = both(view.draw, added.draw)
	state.view, state.pause = view, state.pause ~= false
	state.enter = both(added.enter, state.enter)
	state.update = both(state.update, added.update)
	state.exit = both(added.exit, state.exit)
	return state
end
