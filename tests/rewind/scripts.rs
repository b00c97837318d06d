//! States' scripts go back exactly, wherever they were waiting.

use snout_sim::Rng;

use crate::Live;

const PLAY: &str = "
entity('actor', { model = { log = '' }, initial = 'act', states = {
    aside = { script = function(self) wait(0.05) self:pop() end },
    act = {
        script = function(self) for beat = 1, math.huge do self.y += wait('cue') * beat end end,
        initial = 'walk',
        states = { walk = { script = function(self)
            local steps = 0
            local function is_far() steps += 1 return steps % 7 == 0 end
            for scene = 1, 3 do
                wait(math.random() / 10)
                wait(is_far)
                if math.random(3) == 1 then self:push('aside') end
                self.log ..= `{scene}:{steps} `
            end
            self:go('rest')
        end }, rest = { on = { { after = 0.1, go = 'walk' } } } },
    },
} })
entity('game', {
    init = function() for _ = 1, 4 do spawn('actor') end end,
    on = { { every = { 0.05, 0.2 }, run = function() world.send('actor', 'cue', math.random(9)) end } },
})";

#[test]
fn scripts_play_on_alike_from_any_tick_even_across_reloads() {
    let (mut live, rng) = (Live::new(PLAY), &mut Rng::with_seed(1));
    let mut hashes = vec![live.hash()];
    for tick in 1..=150 {
        hashes.push(live.ticks(1).hash());
        match tick % 40 {
            0 => _ = live.touch(),
            9 | 22 => live.session.edit(|_| {}),
            _ => {}
        }
    }
    assert_eq!(live.eval("#world.first('actor').log > 20, world.first('actor').y > 20"), "true true");
    for tick in (0..40).map(|_| rng.u32(..=150)) {
        assert_eq!(live.seek(tick).hash(), hashes[tick as usize], "at tick {tick}");
    }
    for tick in [100, 55, 3] {
        assert_eq!(live.seek(tick).replay(40).hash(), hashes[tick as usize + 40], "from tick {tick}");
    }
}
