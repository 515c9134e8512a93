"""Two thieves in the PettingZoo environment: one runs for the goal and draws the guards, and the other creeps."""

from navai.integrations.pettingzoo import ParallelSneakEnv

STANCES = {"thief_0": 1, "thief_1": -1}

env = ParallelSneakEnv(thieves=2)
observations, infos = env.reset(seed=0)
while env.agents:
    actions = {name: [*observations[name][env.layout["direction"]], STANCES[name]] for name in env.agents}
    observations, rewards, terminations, truncations, infos = env.step(actions)
    for name in actions.keys() - set(env.agents):
        ending = "arrived" if infos[name]["is_success"] else "was detected" if terminations[name] else "ran out of time"
        print(f"{name} {ending} after {env.world.time:.1f} s")
