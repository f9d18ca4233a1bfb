"""A scenario's `fleet`: calibrated human drivers and automated vehicles in a running simulation."""

import hashlib
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from signalctl.driving.classical import IDM
from signalctl.driving.motion import STEP_S, State, advance
from signalctl.driving.platoon import assumed_follower
from signalctl.driving.policy import Policy
from signalctl.driving.red_lights import RedLightRuns
from signalctl.driving.store import load_model
from signalctl.driving.vehicle_type import idm_attributes
from signalctl.errors import InputError
from signalctl.scenario.spec import Fleet

DRIVER_TYPE = "signalctl.driver"
# A car that is given the calibrated driver stays the same car.
_BODY = ("Length", "Width", "Height", "Mass", "EmissionClass", "ShapeClass", "Color", "SpeedFactor", "SpeedDeviation")
_SUMO_DRIVES = -1
LCA_LEFT, LCA_RIGHT, LCA_STRATEGIC = 2, 4, 8  # TraCI's lane-change flags


@dataclass(frozen=True)
class FleetModels:
    driver: IDM | None
    policy: Policy | None
    av_share: float

    @classmethod
    def of(cls, fleet: Fleet) -> Self:
        driver, policy = (load_model(path) if path else None for path in (fleet.driver, fleet.av_policy))
        if driver is not None and not isinstance(driver, IDM):
            raise InputError(f"{fleet.driver}: fleet.driver must come from `signalctl driving fit --model idm`")
        if policy is not None and not (isinstance(policy, Policy) and policy.kind == "av"):
            raise InputError(f"{fleet.av_policy}: fleet.av_policy must come from `signalctl driving train`")
        return cls(driver, policy, fleet.av_share)

    @property
    def vehicle_types(self) -> list[dict[str, str]]:
        return [{"id": DRIVER_TYPE, **idm_attributes(self.driver)}] if self.driver else []

    def start(self, api: Any, seed: int, tick_s: float) -> "FleetControl":
        return FleetControl(self, api, seed, tick_s)


class FleetControl:
    """Applies to passenger cars. An AV only asks for a speed: SUMO still caps it for leaders, signals and limits."""

    def __init__(self, models: FleetModels, api: Any, seed: int, tick_s: float) -> None:
        self._models, self._api, self._seed, self._tick_s = models, api, seed, tick_s
        self._present: set[str] = set()
        self._avs: set[str] = set()
        self._steered: set[str] = set()
        self._driver_types: dict[str, str] = {}
        self._av_ticks = self._steered_ticks = 0
        self._red_light_runs = RedLightRuns(api)

    def tick(self) -> None:
        """Call after each of the simulator's ticks."""
        self._red_light_runs.tick()
        vehicle = self._api.vehicle
        names = vehicle.getIDList()
        for name in names:
            if name not in self._present and vehicle.getVehicleClass(name) == "passenger":
                self._enrol(name)
        self._present = set(names)
        if self._models.policy:
            self._steer(self._models.policy, [name for name in names if name in self._avs])

    def figures(self) -> dict[str, Any]:
        share = self._steered_ticks / self._av_ticks if self._av_ticks else None
        return {
            "red_light_runs": self._red_light_runs.count,
            "av_vehicles": len(self._avs),
            "av_policy_time_share": share,
        }

    def _enrol(self, name: str) -> None:
        # Drawn from the seed and the name alone: the same cars are AVs under every agent, and at every larger share.
        draw = int.from_bytes(hashlib.sha256(f"{self._seed} {name}".encode()).digest()[:4]) / 2**32
        if draw < self._models.av_share:
            self._avs.add(name)
        own_type = self._api.vehicle.getTypeID(name)
        if self._models.driver and DRIVER_TYPE not in own_type:
            self._api.vehicle.setType(name, self._with_driver(own_type))

    def _with_driver(self, own_type: str) -> str:
        if own_type not in self._driver_types:
            types = self._api.vehicletype
            new_type = self._driver_types[own_type] = f"{own_type}.{DRIVER_TYPE}"
            types.copy(DRIVER_TYPE, new_type)
            for part in _BODY:
                getattr(types, f"set{part}")(new_type, getattr(types, f"get{part}")(own_type))
            types.setMaxSpeed(new_type, min(map(types.getMaxSpeed, (own_type, new_type))))
        return self._driver_types[own_type]

    def _steer(self, policy: Policy, avs: list[str]) -> None:
        vehicle = self._api.vehicle
        seen = {name: found for name in avs if (found := self._surroundings(policy, name))}
        for name in (self._steered - seen.keys()) & self._present:
            vehicle.setSpeed(name, _SUMO_DRIVES)
        self._steered = (self._steered - self._present) | seen.keys()  # a teleporting AV is released when it is back
        self._av_ticks += len(avs)
        self._steered_ticks += len(seen)
        if not seen:
            return
        gap, speed, leader_speed, acceleration, follower_gap, follower_speed = np.array(list(seen.values())).T
        car, follower = State(gap, speed, leader_speed), State(follower_gap, follower_speed, speed)
        # The policy learned at 10 Hz, so it is played through the tick with both neighbours at constant speed.
        for _ in range(round(self._tick_s / STEP_S)):
            acceleration = policy.acceleration(car, acceleration, follower)
            car = advance(car, acceleration, leader_speed)
            follower = advance(follower, np.zeros(1), car.speed)
        for name, wanted in zip(seen, car.speed.tolist(), strict=True):
            vehicle.setSpeed(name, wanted)

    def _surroundings(self, policy: Policy, name: str) -> tuple[float, ...] | None:
        """None outside what the policy was trained on: on an open road, at or behind a crawl, or changing lanes."""
        vehicle = self._api.vehicle
        speed = vehicle.getSpeed(name)
        if not policy.min_speed_mps <= speed <= policy.max_speed_mps:
            return None
        leader, gap = vehicle.getLeader(name, policy.max_gap_m) or ("", -1)
        gap += vehicle.getMinGap(name)  # SUMO's gaps leave it out
        if not leader or not 0 < gap <= policy.max_gap_m:
            return None
        if (leader_speed := vehicle.getSpeed(leader)) < policy.min_speed_mps:
            return None
        # SUMO adjusts a car's speed to find a gap in the lane that its route needs. Overruled, it can get stuck.
        wishes = (vehicle.getLaneChangeState(name, side)[0] for side in (-1, 1))
        if any(wish & LCA_STRATEGIC and wish & (LCA_LEFT | LCA_RIGHT) for wish in wishes):
            return None
        follower, follower_gap = vehicle.getFollower(name, policy.max_gap_m)
        if follower and 0 <= follower_gap <= policy.max_gap_m:
            behind = follower_gap + vehicle.getMinGap(follower), vehicle.getSpeed(follower)
        else:
            behind = assumed_follower(np.array(speed))[:2]
        return gap, speed, leader_speed, vehicle.getAcceleration(name), *behind
