<?xml version="1.0" encoding="UTF-8"?>
<!-- The classic enemy: one service and one task that share a blackboard. It does not lead its shots. -->
<root BTCPP_format="4" main_tree_to_execute="corsair">
  <include path="voyage.xml"/>

  <BehaviorTree ID="corsair">
    <IfThenElse>
      <Is value="own.voyaging"/>
      <Service><ChooseShot/><UseAbilities/><SubTree ID="Voyage"/></Service>
      <ReactiveFallback>
        <SubTree ID="Nerve"/>
        <SubTree ID="Fight"/>
        <Sequence name="back to its post">
          <OnExpedition/>
          <ForceFailure><RouteTo point="home" within_m="80"/></ForceFailure>
        </Sequence>
        <SubTree ID="Idle"/>
      </ReactiveFallback>
    </IfThenElse>
  </BehaviorTree>

  <BehaviorTree ID="Fight">
    <Service>
      <ClassicMode fight_m="130" chase_m="350" escape_m="450" least_s="2"
                   mode="{mode}" held_until="{held_until}" anchor="{anchor}" heading="{heading}" distance="{distance}"/>
      <ClassicCourse ray_m="40" mode="{mode}" heading="{heading}" steering="{steering}" sail="{sail}"/>
      <ClassicTask abeam="0.4" mode="{mode}" anchor="{anchor}" heading="{heading}" distance="{distance}"
                   steering="{steering}" sail="{sail}"/>
    </Service>
  </BehaviorTree>
</root>
